"""The one error that a text can cause."""


class ReadError(ValueError):
    """Text that cannot be read. `text[start:end]` is the place, and the message says what to do."""

    def __init__(self, message: str, start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.start = start
        self.end = end
