"""An ingestion gate: good records go to a Parquet table, and bad ones to a quarantine."""

import importlib
from typing import Any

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
from ingate._unsupported import stand_in
from ingate.conf import SparkConf
from ingate.context import SparkContext
from ingate.errors import DeliveryRefused, IngateError, UsageError
from ingate.storagelevel import StorageLevel

__all__ = [
    "DeliveryRefused",
    "Inference",
    "IngateError",
    "RunResult",
    "SparkConf",
    "SparkContext",
    "StorageLevel",
    "UsageError",
    "check",
    "infer",
    "load",
]
__version__ = _native.version()

_LACKING = """Accumulator AccumulatorParam BarrierTaskContext Broadcast InheritableThread RDD
    SparkFiles StatusTracker TaskContext HiveContext SQLContext pandas ml mllib streaming"""


def __getattr__(name: str) -> Any:
    if name in {"sql", "Row"}:
        sql = importlib.import_module("ingate.sql")
        return sql if name == "sql" else sql.Row
    return stand_in(__name__, name, _LACKING)
