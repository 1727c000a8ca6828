"""Failures that are not bugs. Each carries a translated message that names the cause."""


class TurtleboxError(Exception):
    """Something was refused, and nothing was changed."""


class BadInputError(TurtleboxError, ValueError):
    """A value or a file is not one that is allowed."""


class NotNowError(TurtleboxError):
    """The command is fine, but not in the present state."""


class StorageError(TurtleboxError):
    """The environment failed: a full disk, a locked file, a missing permission."""
