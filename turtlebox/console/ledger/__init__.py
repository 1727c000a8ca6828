"""Orders as Live and Accounts show them: the table, the history and the result card."""
