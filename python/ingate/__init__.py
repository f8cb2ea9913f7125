"""An ingestion gate: good records go to a Parquet table, and bad ones to a quarantine."""

try:
    from ingate import _native
except ImportError as error:
    raise ImportError(
        f"ingate could not load its native code: {error}. It needs the series of pyarrow that it "
        "was built with, in the same environment; `pip check` shows a mismatch."
    ) from error

from ingate._gate import check, load
from ingate._infer import Inference, infer
from ingate._result import RunResult
from ingate.errors import DeliveryRefused, IngateError, UsageError

__all__ = [
    "DeliveryRefused",
    "Inference",
    "IngateError",
    "RunResult",
    "UsageError",
    "check",
    "infer",
    "load",
]
__version__ = _native.version()
