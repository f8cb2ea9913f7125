"""What ingate raises. Each message starts with a stable condition name in brackets."""

from ingate._result import RunResult


class IngateError(Exception):
    """The run could not be made, for a cause such as a missing file or a full disk."""

    @property
    def condition(self) -> str:
        """The condition's name, such as `PATH_NOT_FOUND`."""
        message = str(self)
        return message[1:].partition("]")[0] if message.startswith("[") else ""


class UsageError(IngateError, ValueError):
    """A keyword, an option, the schema or the contract is wrong."""


class DeliveryRefused(IngateError):
    """The delivery is too dirty, unreadable or ambiguous. Nothing was published."""

    def __init__(self, message: str, result: RunResult) -> None:
        super().__init__(message, result)
        self.result = result

    def __str__(self) -> str:
        return str(self.args[0])
