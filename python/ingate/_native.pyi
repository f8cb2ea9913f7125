import enum

class ErrorKind(enum.Enum):
    COULD_NOT_RUN = 0
    USAGE = 1
    REFUSED = 2
    UNREADABLE = 3
    INTERRUPTED = 4

def run_gate(
    sources: list[bytes],
    contract: bytes,
    settings: list[tuple[str, bytes]],
    reader_options: list[tuple[str, str]],
    partition_by: list[str],
    dry_run: bool,
    /,
) -> tuple[ErrorKind | None, str, str, str]: ...
def infer(
    sources: list[bytes],
    format: str,
    reader_options: list[tuple[str, str]],
    spark: bool,
    threads: int | None,
    /,
) -> tuple[ErrorKind | None, str, tuple[str, list[tuple[str, str]], str, str, int, int] | None]: ...
def version() -> str: ...
