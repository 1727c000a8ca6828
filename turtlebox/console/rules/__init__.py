"""The dialogs for house rules, odds, prices, the rule card and receipts."""
