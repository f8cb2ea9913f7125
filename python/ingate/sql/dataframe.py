"""`DataFrame`: a lazy table."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, overload

from ingate._native import Expr, Frame
from ingate._unsupported import Partial, refuse
from ingate.errors import PySparkIndexError, PySparkValueError
from ingate.sql import _pandas, _recipes
from ingate.sql._arguments import Missing, expect, names, spread, wrong_type
from ingate.sql._literals import literal
from ingate.sql.column import Column, ColumnOrName, _call, _column
from ingate.sql.group import GroupedData
from ingate.sql.readwriter import DataFrameWriter
from ingate.sql.types import Row, StructType, _quoted
from ingate.storagelevel import StorageLevel

if TYPE_CHECKING:
    import pyarrow

    from ingate.sql.session import SparkSession

Columns = ColumnOrName | Sequence[ColumnOrName]
Keys = ColumnOrName | int | Sequence[ColumnOrName | int]
Subset = str | Iterable[str] | None
Filler = bool | int | float | str

_EAGER = "spark.sql.repl.eagerEval."


class DataFrame(Partial):
    """Rows with a schema. Operations are checked at once, and run only for an action."""

    _LACKING = """approxQuantile asTable checkpoint colRegex corr cov createGlobalTempView
        createOrReplaceGlobalTempView createOrReplaceTempView createTempView crosstab cube
        dropDuplicatesWithinWatermark exceptAll executionInfo exists foreach foreachPartition
        freqItems groupingSets intersectAll lateralJoin mapInArrow mapInPandas
        mergeInto metadataColumn nearestByJoin observe pandas_api plot randomSplit rdd
        registerTempTable repartitionById repartitionByRange rollup sameSemantics sampleBy
        scalar semanticHash stat summary to toJSON transpose withMetadata withWatermark
        writeStream writeTo zip zipWithIndex _jdf"""

    isStreaming = False
    _level = StorageLevel.MEMORY_AND_DISK_DESER

    def __init__(self, frame: Frame, spark: SparkSession) -> None:
        self._frame = frame
        self.sparkSession = spark

    def _with(self, frame: Frame) -> DataFrame:
        return DataFrame(frame, self.sparkSession)

    def _numbered(self) -> DataFrame:
        """The columns named by position, as their own names may come twice."""
        return self.toDF(*(f"_{index}" for index in range(len(self.columns))))

    # The schema

    @cached_property
    def schema(self) -> StructType:
        """The columns' names and types."""
        return StructType.fromJson(json.loads(self._frame.schema_json()))

    @property
    def columns(self) -> list[str]:
        """The columns' names."""
        return self._frame.names()

    @property
    def dtypes(self) -> list[tuple[str, str]]:
        """Each column's name, and its type as text."""
        return [(field.name, field.dataType.simpleString()) for field in self.schema]

    def printSchema(self, level: int | None = None) -> None:
        """Print the schema as a tree, down to `level`."""
        print(self.schema.treeString(level or 0))

    @overload
    def __getitem__(self, item: str | int) -> Column: ...
    @overload
    def __getitem__(self, item: Column | list[Any] | tuple[Any, ...]) -> DataFrame: ...
    def __getitem__(self, item: Any) -> Column | DataFrame:
        if isinstance(item, int):
            item = _quoted(self.columns[item])
        if isinstance(item, str):
            return Column(self._frame.col(item))
        if isinstance(item, Column):
            return self.filter(item)
        if isinstance(item, (list, tuple)):
            return self.select(*item)
        raise wrong_type("item", item, "a name, a position, a condition or a list")

    def __getattr__(self, name: str) -> Column:
        if "_frame" in vars(self) and name in self.columns and name not in self._LACKING.split():
            return self[_quoted(name)]
        column: Column = super().__getattr__(name)
        return column

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *filter(str.isidentifier, self.columns)})

    # Columns

    def select(self, *cols: Columns) -> DataFrame:
        """Compute these columns. A name may be a path into structs, or end in `*`."""
        return self._with(self._frame.select(list(map(_column, spread(cols)))))

    def selectExpr(self, *expr: str | Sequence[str]) -> DataFrame:
        """Compute columns that are given in SQL."""
        return self._with(self._frame.select_expr(names("expr", spread(expr))))

    def withColumn(self, colName: str, col: Column) -> DataFrame:
        """Add a column, or replace the one of that name."""
        return self.withColumns({colName: col})

    def withColumns(self, *colsMap: dict[str, Column]) -> DataFrame:
        """Add or replace the columns of one dict."""
        if len(colsMap) != 1:
            raise wrong_type("colsMap", colsMap, "one dict")
        pairs = expect("colsMap", colsMap[0], dict).items()
        columns = [(expect("colName", n, str), expect("col", c, Column)._expr) for n, c in pairs]
        return self._with(self._frame.with_columns(columns))

    def withColumnRenamed(self, existing: str, new: str) -> DataFrame:
        """Rename a column, if there is one of that name."""
        return self.withColumnsRenamed({expect("existing", existing, str): expect("new", new, str)})

    def withColumnsRenamed(self, colsMap: dict[str, str]) -> DataFrame:
        """Rename columns, one after another."""
        pairs = list(expect("colsMap", colsMap, dict).items())
        return self._with(self._frame.with_columns_renamed(pairs))

    def toDF(self, *cols: str) -> DataFrame:
        """Rename all the columns, by position."""
        return self._with(self._frame.to_df(names("cols", cols)))

    def drop(self, *cols: ColumnOrName) -> DataFrame:
        """Leave out these columns, as far as they exist."""
        columns = [_column(col) for col in cols if not isinstance(col, str)]
        return self._with(self._frame.drop([col for col in cols if isinstance(col, str)], columns))

    def alias(self, alias: str) -> DataFrame:
        """Let the columns be named as `alias.column`, as after a join."""
        return self._with(self._frame.alias(expect("alias", alias, str)))

    # Rows

    def filter(self, condition: Column | str) -> DataFrame:
        """Keep the rows for which a Column or SQL text is true."""
        if isinstance(condition, str):
            return self._with(self._frame.filter(Expr.sql(condition)))
        return self._with(self._frame.filter(expect("condition", condition, Column)._expr))

    where = filter

    def limit(self, num: int) -> DataFrame:
        """Keep the first rows."""
        return self._with(self._frame.limit(expect("num", num, int)))

    def offset(self, num: int) -> DataFrame:
        """Skip the first rows."""
        return self._with(self._frame.offset(expect("num", num, int)))

    def sample(
        self,
        withReplacement: float | None = None,
        fraction: float | None = None,
        seed: int | None = None,
    ) -> DataFrame:
        """Keep each row with the chance `fraction`, which may be the first argument."""
        if isinstance(withReplacement, float):
            seed = seed if fraction is None else int(fraction)
            withReplacement, fraction = False, withReplacement
        if withReplacement:
            refuse("Sampling with replacement")
        if not isinstance(fraction, (int, float)) or not 0 <= fraction <= 1:
            raise PySparkValueError(
                f"[VALUE_OUT_OF_BOUNDS] `fraction` is from 0.0 to 1.0, not {fraction!r}."
            )
        return self.filter(_call("rand", *([] if seed is None else [seed])) < fraction)

    def distinct(self) -> DataFrame:
        """Keep the first of equal rows."""
        return self.dropDuplicates()

    def dropDuplicates(self, subset: Sequence[str] | None = None) -> DataFrame:
        """Keep the first of the rows that are equal in these columns, or in all."""
        return self._with(self._frame.drop_duplicates(_subset(subset)))

    drop_duplicates = dropDuplicates

    def sort(self, *cols: Keys, **kwargs: Any) -> DataFrame:
        """Sort by columns, or by positions from 1. `ascending` is a bool or a list of them."""
        keys = [self._key(key) for key in spread(cols)]
        ascending = kwargs.pop("ascending", True)
        if not keys or kwargs:
            raise PySparkValueError("[CANNOT_BE_EMPTY] Give columns to sort by, and `ascending`.")
        if isinstance(ascending, int):
            ascending = [ascending] * len(keys)
        if len(expect("ascending", ascending, list)) != len(keys):
            raise PySparkValueError(
                "[LENGTH_SHOULD_BE_THE_SAME] Give `ascending` one value for each column."
            )
        keys = [key if up else key.desc() for key, up in zip(keys, ascending, strict=True)]
        return self._with(self._frame.order_by(list(map(_column, keys))))

    orderBy = sortWithinPartitions = sort

    def _key(self, key: ColumnOrName | int) -> Column:
        if not isinstance(key, int) or isinstance(key, bool):
            return Column(_column(key))
        if not 0 < abs(key) <= len(self.columns):
            raise PySparkIndexError(
                f"[INDEX_OUT_OF_RANGE] There is no column {key}. The first is 1."
            )
        return self[key - 1] if key > 0 else self[-key - 1].desc()

    def groupBy(self, *cols: Keys) -> GroupedData:
        """Group the rows by columns, or by positions from 1."""
        return GroupedData(self, [self._key(key)._expr for key in spread(cols)])

    groupby = groupBy

    def agg(self, *exprs: Column | dict[str, str]) -> DataFrame:
        """Compute aggregates of all the rows."""
        return self.groupBy().agg(*exprs)

    def describe(self, *cols: str | Sequence[str]) -> DataFrame:
        """Give the count, mean, deviation and bounds of the columns of numbers and of text."""
        return _recipes.describe(self.select(*cols) if spread(cols) else self)

    def unpivot(
        self, ids: Columns, values: Columns | None, variableColumnName: str, valueColumnName: str
    ) -> DataFrame:
        """Give a row for each of the `values`, or of all columns but the `ids`, with its name."""
        kept = spread((ids,))
        if values is None:
            values = list(map(_quoted, self.drop(*self.select(kept).columns).columns))
        return _recipes.unpivot(self, kept, spread((values,)), variableColumnName, valueColumnName)

    melt = unpivot

    # Nulls

    @property
    def na(self) -> DataFrameNaFunctions:
        """`fillna`, `dropna` and `replace` under other names."""
        return DataFrameNaFunctions(self)

    def fillna(self, value: Filler | Mapping[str, Filler], subset: Subset = None) -> DataFrame:
        """Replace null and NaN in the columns of the value's kind, or as a dict has it."""
        if isinstance(value, Mapping):
            values = [(name, _filler(each)) for name, each in value.items()]
            return self._with(self._frame.fill_columns(values))
        return self._with(self._frame.fill_na(_filler(value), _subset(subset)))

    def dropna(
        self, how: str = "any", thresh: int | None = None, subset: Subset = None
    ) -> DataFrame:
        """Drop rows in which any or all values are null or NaN, or fewer than `thresh` are not."""
        if how not in {"any", "all", None}:
            raise PySparkValueError(f'[VALUE_NOT_ALLOWED] `how` is "any" or "all", not {how!r}.')
        if thresh is None and how != "any":
            thresh = 1
        return self._with(self._frame.drop_na(thresh, _subset(subset)))

    def replace(
        self, to_replace: Any, value: Any = Missing.NO_VALUE, subset: Subset = None
    ) -> DataFrame:
        """Replace values in the columns of their kind: one, a list, or a dict of old to new."""
        return _recipes.replace(self, to_replace, value, _subset(subset))

    # Two frames

    def union(self, other: DataFrame) -> DataFrame:
        """Append the other frame's rows, matching columns by position."""
        return self._with(self._frame.union(_other(other)))

    unionAll = union

    def unionByName(self, other: DataFrame, allowMissingColumns: bool = False) -> DataFrame:
        """Append the other frame's rows, matching columns by name."""
        return self._with(self._frame.union_by_name(_other(other), bool(allowMissingColumns)))

    def subtract(self, other: DataFrame) -> DataFrame:
        """Keep the distinct rows that the other frame lacks."""
        return self._with(self._frame.subtract(_other(other)))

    def intersect(self, other: DataFrame) -> DataFrame:
        """Keep the distinct rows that the other frame has too."""
        return self._with(self._frame.intersect(_other(other)))

    def join(
        self, other: DataFrame, on: Columns | None = None, how: str | None = None
    ) -> DataFrame:
        """Pair rows by columns that both frames have, or by conditions. The default is inner."""
        terms = [] if on is None else spread((on,))
        how = expect("how", how or "inner", str)
        if terms and isinstance(terms[0], str):
            return self._with(self._frame.join_using(_other(other), names("on", terms), how))
        conditions = [expect("on", term, Column) for term in terms]
        condition = reduce(Column.__and__, conditions)._expr if conditions else None
        return self._with(self._frame.join(_other(other), condition, how))

    def crossJoin(self, other: DataFrame) -> DataFrame:
        """Pair each row with each of the other frame."""
        return self.join(other, how="cross")

    # How it runs

    def transform(self, func: Callable[..., DataFrame], *args: Any, **kwargs: Any) -> DataFrame:
        """Return `func(self, ...)`, to keep a chain of calls going."""
        return expect("func()", func(self, *args, **kwargs), DataFrame)

    def coalesce(self, numPartitions: int) -> DataFrame:
        """Have a write make at most this many files."""
        return self._with(self._frame.coalesce(expect("numPartitions", numPartitions, int)))

    def repartition(self, numPartitions: int | ColumnOrName, *cols: Columns) -> DataFrame:
        """Have a write make this many files."""
        files = numPartitions if isinstance(numPartitions, int) else None
        keys = spread(cols) if files is not None else [numPartitions, *spread(cols)]
        return self._with(self._frame.repartition(files, list(map(_column, keys))))

    def hint(self, name: str, *parameters: Any) -> DataFrame:
        """Follow a hint of a number of files. Those about joins change nothing here."""
        method = expect("name", name, str).lower()
        if method == "coalesce":
            return self.coalesce(*spread(parameters))
        return self.repartition(*spread(parameters)) if method == "repartition" else self

    def cache(self) -> DataFrame:
        """Have the next action keep the rows in memory."""
        return self.persist()

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK_DESER) -> DataFrame:
        """Have the next action keep the rows in memory, whatever the level."""
        self._level = expect("storageLevel", storageLevel, StorageLevel)
        self._frame.cache()
        return self

    def localCheckpoint(
        self, eager: bool = True, storageLevel: StorageLevel | None = None
    ) -> DataFrame:
        """Run the plan now, and go on from its rows in memory, however deep the plan was."""
        rows = self.sparkSession._settings.from_arrow(self._frame.export_table())
        return self._with(rows)

    def unpersist(self, blocking: bool = False) -> DataFrame:
        """Free the rows that were kept."""
        self._frame.unpersist()
        return self

    @property
    def is_cached(self) -> bool:
        """Whether `cache` or `persist` is in force."""
        return self._frame.is_cached

    @property
    def storageLevel(self) -> StorageLevel:
        """The level that `persist` was given."""
        return self._level if self.is_cached else StorageLevel.NONE

    def isLocal(self) -> bool:
        """Return True: every action runs in this process."""
        return True

    def explain(self, extended: bool | str | None = None, mode: str | None = None) -> None:
        """Print the plan: simple, extended, formatted, cost, or analyze, which runs it."""
        if extended is not None and mode is not None:
            raise PySparkValueError("[CANNOT_SET_TOGETHER] Give `extended` or `mode`, not both.")
        if isinstance(extended, str):
            mode = extended
        print(self._frame.explain(mode or ("extended" if extended else "simple")))

    def inputFiles(self) -> list[str]:
        """Return the files that the frame reads, as URIs."""
        return self._frame.input_files()

    # Actions

    @property
    def write(self) -> DataFrameWriter:
        """A new writer of this frame."""
        return DataFrameWriter(self)

    def count(self) -> int:
        """Count the rows."""
        return self._frame.count()

    def isEmpty(self) -> bool:
        """Tell whether there is no row."""
        return self.limit(1).count() == 0

    def collect(self) -> list[Row]:
        """Return all the rows."""
        return self._frame.collect()

    def take(self, num: int) -> list[Row]:
        """Return the first rows."""
        return self.limit(num).collect()

    def tail(self, num: int) -> list[Row]:
        """Return the last rows. The plan runs twice, to count them first."""
        return self.offset(max(self.count() - expect("num", num, int), 0)).take(num)

    def first(self) -> Row | None:
        """Return the first row, if there is one."""
        return next(iter(self.take(1)), None)

    @overload
    def head(self, n: None = None) -> Row | None: ...
    @overload
    def head(self, n: int) -> list[Row]: ...
    def head(self, n: int | None = None) -> Row | list[Row] | None:
        """Return the first `n` rows, or without `n` the first row."""
        return self.first() if n is None else self.take(n)

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Row]:
        """Yield the rows, with only a few batches in memory."""
        stream = self._frame.rows()
        while rows := stream.next():
            yield from rows

    def show(self, n: int = 20, truncate: bool | int = True, vertical: bool = False) -> None:
        """Print the first rows, with values cut to `truncate` characters, or to 20."""
        width = 20 if truncate is True else max(int(truncate), 0)
        rows = max(expect("n", n, int), 0)
        print(self._frame.show(rows, width, expect("vertical", vertical, bool)))

    def toArrow(self) -> pyarrow.Table:
        """Return all the rows as a pyarrow Table."""
        import pyarrow

        return pyarrow.RecordBatchReader.from_stream(_Table(self._frame)).read_all()

    def toPandas(self) -> Any:
        """Return all the rows as a pandas frame. No integer is rounded to make room for NaN."""
        return _pandas.to_pandas(self)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Run the plan while another library reads its batches."""
        return self._frame.export_stream()

    def __arrow_c_schema__(self) -> object:
        return self._frame.export_schema()

    def _preview(self) -> tuple[int, int]:
        conf = self.sparkSession.conf.getAll
        return int(conf.get(_EAGER + "maxNumRows", 20)), int(conf.get(_EAGER + "truncate", 20))

    def _repr_html_(self) -> str | None:
        wanted = self.sparkSession.conf.get(_EAGER + "enabled", "true") == "true"
        return self._frame.to_html(*self._preview()) if wanted else None

    def __repr__(self) -> str:
        if self.sparkSession.conf.get(_EAGER + "enabled", None) == "true":
            return self._frame.show(*self._preview(), False)
        return f"DataFrame[{', '.join(f'{name}: {kind}' for name, kind in self.dtypes)}]"


class DataFrameNaFunctions:
    """What `df.na` gives."""

    def __init__(self, df: DataFrame) -> None:
        self.df = df

    def drop(self, how: str = "any", thresh: int | None = None, subset: Subset = None) -> DataFrame:
        """See `DataFrame.dropna`."""
        return self.df.dropna(how, thresh, subset)

    def fill(self, value: Filler | Mapping[str, Filler], subset: Subset = None) -> DataFrame:
        """See `DataFrame.fillna`."""
        return self.df.fillna(value, subset)

    def replace(
        self, to_replace: Any, value: Any = Missing.NO_VALUE, subset: Subset = None
    ) -> DataFrame:
        """See `DataFrame.replace`."""
        return self.df.replace(to_replace, value, subset)


class _Table:
    """All of a frame's rows, computed before pyarrow sees any, so that errors keep their class."""

    def __init__(self, frame: Frame) -> None:
        self._stream = frame.export_table()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._stream


def _other(other: DataFrame) -> Frame:
    return expect("other", other, DataFrame)._frame


def _subset(subset: Subset) -> list[str] | None:
    return None if subset is None else names("subset", subset)


def _filler(value: object) -> Expr:
    if not isinstance(value, Filler):
        raise wrong_type("value", value, "a bool, an int, a float, a str or a dict of them")
    return literal(value)
