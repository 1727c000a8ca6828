"""The Accounts page: what a stream or a range of days came to, and all its orders."""
