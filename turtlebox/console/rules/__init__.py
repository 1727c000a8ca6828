"""The dialogs for rules, odds, prices, the rule card and receipts."""
