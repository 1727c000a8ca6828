"""The ledger as the operator sees it: panel, stream summary, check and backups."""
