"""`SparkSession`: where frames come from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from ingate._unsupported import Partial
from ingate.conf import SparkConf
from ingate.context import SPARK_VERSION, SparkContext
from ingate.errors import PySparkRuntimeError
from ingate.sql._arguments import expect
from ingate.sql._local import create_frame
from ingate.sql.conf import RuntimeConfig
from ingate.sql.dataframe import DataFrame
from ingate.sql.readwriter import DataFrameReader
from ingate.sql.types import DataType, StructType


class Builder(Partial):
    """Gathers a session's settings. The calls can be chained."""

    _LACKING = "create remote"

    def __init__(self) -> None:
        self._conf = SparkConf()

    def appName(self, name: str) -> Builder:
        """Name the application."""
        return self.config("spark.app.name", name)

    def master(self, master: str) -> Builder:
        """Use N threads for `local[N]`, and otherwise all cores."""
        return self.config("spark.master", master)

    def config(
        self,
        key: str | None = None,
        value: Any = None,
        conf: SparkConf | None = None,
        *,
        map: Mapping[str, Any] | None = None,
    ) -> Builder:
        """Add one setting, or those of a SparkConf, or those of a dict."""
        if conf is not None:
            self._conf.setAll(conf.getAll())
        elif map is not None:
            self._conf.setAll(map.items())
        elif value is not None:
            self._conf.set(expect("key", key, str), value)
        return self

    def enableHiveSupport(self) -> Builder:
        """Change nothing: there is no catalog, and a program that names a table is told so."""
        return self

    def getOrCreate(self) -> SparkSession:
        """Return the running session with these settings applied, or start one."""
        session = SparkSession.getActiveSession()
        if session is None:
            session = SparkSession(SparkContext.getOrCreate(self._conf))
        for key, value in self._conf.getAll():
            session.conf.set(key, value)
        return session


class _NewBuilder:
    def __get__(self, instance: object, owner: object) -> Builder:
        return Builder()


class SparkSession(Partial):
    """The entry point: `SparkSession.builder.getOrCreate()`. It starts no process."""

    _LACKING = """addArtifact addArtifacts addTag catalog clearProgressHandlers clearTags client
        copyFromLocalToFs dataSource getTags interruptAll interruptOperation interruptTag profile
        readStream registerProgressHandler removeProgressHandler removeTag sql streams table tvf udf
        udtf _jsc _jsparkSession _jvm"""
    _active: ClassVar[SparkSession | None] = None

    Builder = Builder
    builder = _NewBuilder()
    version = SPARK_VERSION
    """The release of Spark whose behaviour ingate follows. Its own is `ingate.__version__`."""

    def __init__(self, sparkContext: SparkContext) -> None:
        self.sparkContext = sparkContext
        self._settings = sparkContext._settings
        if SparkSession.getActiveSession() is None:
            SparkSession._active = self

    @classmethod
    def getActiveSession(cls) -> SparkSession | None:
        """Return the running session, if there is one."""
        session = SparkSession._active
        return session if session and session.sparkContext is SparkContext._active else None

    @classmethod
    def active(cls) -> SparkSession:
        """Return the running session."""
        session = cls.getActiveSession()
        if session is None:
            raise PySparkRuntimeError(
                "[NO_ACTIVE_OR_DEFAULT_SESSION] Call SparkSession.builder.getOrCreate() first."
            )
        return session

    def newSession(self) -> SparkSession:
        """Return a session with settings of its own."""
        session = SparkSession(self.sparkContext)
        session._settings = self.sparkContext._new_settings()
        return session

    @property
    def conf(self) -> RuntimeConfig:
        """The settings."""
        return RuntimeConfig(self._settings)

    @property
    def read(self) -> DataFrameReader:
        """A new reader of files."""
        return DataFrameReader(self)

    def range(
        self, start: int, end: int | None = None, step: int = 1, numPartitions: int | None = None
    ) -> DataFrame:
        """Return a frame whose one column, `id`, counts as Python's `range` does."""
        first, stop = (0, start) if end is None else (start, end)
        return DataFrame(self._settings.range(int(first), int(stop), int(step)), self)

    def createDataFrame(
        self,
        data: Iterable[Any] | Any,
        schema: DataType | str | Sequence[str] | None = None,
        samplingRatio: float | None = None,
        verifySchema: bool = True,
    ) -> DataFrame:
        """Make a frame of local data. A value that its column cannot hold is an error.

        Args:
            data: Tuples, lists, dicts, Rows or objects; a pandas frame; or anything that gives an
                Arrow stream, such as a pyarrow Table, a Polars frame or a DuckDB relation.
            schema: A StructType, DDL or the columns' names. What it leaves open is inferred.
            samplingRatio: Ignored, as all rows are looked at.
            verifySchema: If false, an int, a float or a Decimal may stand for an equal other one.
        """
        return create_frame(self, data, schema, any_number=not verifySchema)

    def emptyDataFrame(self, schema: StructType | str) -> DataFrame:
        """Return a frame with these columns and no rows."""
        return self.createDataFrame([], schema)

    def stop(self) -> None:
        """Let the next `getOrCreate` start afresh."""
        self.sparkContext.stop()

    def __enter__(self) -> SparkSession:
        return self

    def __exit__(self, exc_type: object, exc_val: object, exc_tb: object) -> None:
        self.stop()
