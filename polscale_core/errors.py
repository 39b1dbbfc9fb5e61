"""The one error that users see."""


class PolScaleError(Exception):
    """A problem that the user can fix. The message is one line of plain text with the cause and the remedy."""
