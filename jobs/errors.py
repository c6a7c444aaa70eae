"""The error that a user can fix."""


class UserError(Exception):
    """Its message names the cause and the remedy, and is shown with no traceback."""
