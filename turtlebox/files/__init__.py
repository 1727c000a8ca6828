"""Files that people bring and take away: rules, receipts, imports and exports."""
