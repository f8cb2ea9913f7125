"""A lazy DataFrame with PySpark's API. See docs/dataframe.md for what differs."""

from typing import Any

from ingate._unsupported import stand_in
from ingate.sql import functions, types
from ingate.sql.column import Column
from ingate.sql.dataframe import DataFrame, DataFrameNaFunctions
from ingate.sql.group import GroupedData
from ingate.sql.readwriter import DataFrameReader, DataFrameWriter
from ingate.sql.session import SparkSession
from ingate.sql.types import Row
from ingate.sql.window import Window, WindowSpec

__all__ = [
    "Column",
    "DataFrame",
    "DataFrameNaFunctions",
    "DataFrameReader",
    "DataFrameWriter",
    "GroupedData",
    "Row",
    "SparkSession",
    "Window",
    "WindowSpec",
    "functions",
    "types",
]

_LACKING = """Catalog DataFrameStatFunctions DataFrameWriterV2 Geography Geometry HiveContext
    MergeIntoWriter Observation PandasCogroupedOps SQLContext UDFRegistration UDTFRegistration
    VariantVal is_remote"""


def __getattr__(name: str) -> Any:
    return stand_in(__name__, name, _LACKING)
