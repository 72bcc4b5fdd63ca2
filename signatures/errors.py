class RefusedError(Exception):
    """A request that the record will not take. The message is for the person or partner who made it."""


class InvalidError(RefusedError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class ConflictError(RefusedError):
    """The request was well formed, but the document or signature is not in a state to take it."""
