"""`spark.read` and `df.write`. The options are in docs/reading.md and docs/writing.md."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from ingate import _native
from ingate._gate import OptionValue, Path, _option
from ingate._unsupported import Partial
from ingate.errors import IllegalArgumentException
from ingate.sql._arguments import expect, names, spread, wrong_type
from ingate.sql.types import StructType

if TYPE_CHECKING:
    from ingate.sql.dataframe import DataFrame
    from ingate.sql.session import SparkSession

Flag = bool | str | None
Number = int | float | str | None
Paths = Path | Iterable[Path]
Self = TypeVar("Self", bound="_Options")


class _Options(Partial):
    """What a reader and a writer share."""

    def __init__(self) -> None:
        self._format = ""
        # Under the name in lower case: the name as it was typed, and the value.
        self._options: dict[str, tuple[str, str]] = {}

    def format(self: Self, source: str) -> Self:
        """Set the files' format. The default is Parquet."""
        self._format = expect("source", source, str)
        return self

    def option(self: Self, key: str, value: OptionValue | Path | None) -> Self:
        """Set an option, named in any letter case. None takes it back."""
        self._options.pop(expect("key", key, str).lower(), None)
        if value is not None:
            text = os.fspath(value) if isinstance(value, os.PathLike) else _option(value)
            self._options[key.lower()] = (key, text)
        return self

    def options(self: Self, **options: OptionValue | Path | None) -> Self:
        """Set several options."""
        for key, value in options.items():
            self.option(key, value)
        return self

    def _settle(
        self, paths: Paths | None, format: str | None, keywords: dict[str, Any]
    ) -> tuple[list[bytes], list[tuple[str, str]]]:
        """Take the last call's arguments, and give the paths and the options."""
        if format is not None:
            self.format(format)
        self.options(**{key: value for key, value in keywords.items() if value is not None})
        if paths is None:
            paths = self._options["path"][1] if "path" in self._options else []
        if isinstance(paths, (str, bytes, os.PathLike)):
            paths = [paths]
        if not isinstance(paths, Iterable):
            raise wrong_type("path", paths, "a path or a list of paths")
        options = [pair for key, pair in self._options.items() if key != "path"]
        return list(map(os.fsencode, paths)), options


def _keywords(arguments: dict[str, Any], *unused: str) -> dict[str, Any]:
    return {key: value for key, value in arguments.items() if key not in {"self", *unused}}


class DataFrameReader(_Options):
    """Makes a frame of files, folders and globs. Only inferring a schema reads anything."""

    _LACKING = "changes jdbc table xml"

    def __init__(self, spark: SparkSession) -> None:
        super().__init__()
        self._spark = spark
        self._schema = ""

    def schema(self, schema: StructType | str) -> DataFrameReader:
        """Give the columns, as a StructType or as DDL."""
        if isinstance(schema, str):
            json = _native.parse_type(schema, self._spark._settings.timestamp_ntz)
            # The engine explains why anything else is no schema.
            self._schema = json if json.startswith('{"type":"struct"') else schema
        elif isinstance(schema, StructType):
            self._schema = schema.json()
        else:
            raise wrong_type("schema", schema, "a StructType or DDL")
        return self

    def load(
        self,
        path: Paths | None = None,
        format: str | None = None,
        schema: StructType | str | None = None,
        **options: OptionValue | Path | None,
    ) -> DataFrame:
        """Read files of the format that was set."""
        from ingate.sql.dataframe import DataFrame

        paths, settled = self._settle(path, format, options)
        if schema is not None:
            self.schema(schema)
        frame = self._spark._settings.read(self._format, paths, self._schema, settled)
        return DataFrame(frame, self._spark)

    def csv(
        self,
        path: Paths,
        schema: StructType | str | None = None,
        sep: str | None = None,
        encoding: str | None = None,
        quote: str | None = None,
        escape: str | None = None,
        comment: str | None = None,
        header: Flag = None,
        inferSchema: Flag = None,
        ignoreLeadingWhiteSpace: Flag = None,
        ignoreTrailingWhiteSpace: Flag = None,
        nullValue: str | None = None,
        nanValue: str | None = None,
        positiveInf: str | None = None,
        negativeInf: str | None = None,
        dateFormat: str | None = None,
        timestampFormat: str | None = None,
        maxColumns: Number = None,
        maxCharsPerColumn: Number = None,
        maxMalformedLogPerPartition: Number = None,
        mode: str | None = None,
        columnNameOfCorruptRecord: str | None = None,
        multiLine: Flag = None,
        charToEscapeQuoteEscaping: str | None = None,
        samplingRatio: Number = None,
        enforceSchema: Flag = None,
        emptyValue: str | None = None,
        locale: str | None = None,
        lineSep: str | None = None,
        pathGlobFilter: str | None = None,
        recursiveFileLookup: Flag = None,
        modifiedBefore: str | None = None,
        modifiedAfter: str | None = None,
        unescapedQuoteHandling: str | None = None,
    ) -> DataFrame:
        """Read CSV files."""
        return self.load(format="csv", **_keywords(locals()))

    def json(
        self,
        path: Paths,
        schema: StructType | str | None = None,
        primitivesAsString: Flag = None,
        prefersDecimal: Flag = None,
        allowComments: Flag = None,
        allowUnquotedFieldNames: Flag = None,
        allowSingleQuotes: Flag = None,
        allowNumericLeadingZero: Flag = None,
        allowBackslashEscapingAnyCharacter: Flag = None,
        mode: str | None = None,
        columnNameOfCorruptRecord: str | None = None,
        dateFormat: str | None = None,
        timestampFormat: str | None = None,
        multiLine: Flag = None,
        allowUnquotedControlChars: Flag = None,
        lineSep: str | None = None,
        samplingRatio: Number = None,
        dropFieldIfAllNull: Flag = None,
        encoding: str | None = None,
        locale: str | None = None,
        pathGlobFilter: str | None = None,
        recursiveFileLookup: Flag = None,
        modifiedBefore: str | None = None,
        modifiedAfter: str | None = None,
        allowNonNumericNumbers: Flag = None,
        useUnsafeRow: Flag = None,
    ) -> DataFrame:
        """Read JSON Lines, or with `multiLine` one document a file."""
        return self.load(format="json", **_keywords(locals(), "useUnsafeRow"))

    def parquet(self, *paths: Paths, **options: Any) -> DataFrame:
        """Read Parquet files."""
        return self.load(spread(paths), "parquet", **options)

    def orc(
        self,
        path: Paths,
        mergeSchema: Flag = None,
        pathGlobFilter: str | None = None,
        recursiveFileLookup: Flag = None,
        modifiedBefore: str | None = None,
        modifiedAfter: str | None = None,
    ) -> DataFrame:
        """Read ORC files."""
        return self.load(format="orc", **_keywords(locals()))

    def text(
        self,
        paths: Paths,
        wholetext: bool = False,
        lineSep: str | None = None,
        pathGlobFilter: str | None = None,
        recursiveFileLookup: Flag = None,
        modifiedBefore: str | None = None,
        modifiedAfter: str | None = None,
    ) -> DataFrame:
        """Read a row for each line, or with `wholetext` for each file, into the column `value`."""
        # The default must not undo option("wholetext", True).
        options = _keywords(locals() | {"wholetext": wholetext or None}, "paths")
        return self.load(paths, "text", **options)


class DataFrameWriter(_Options):
    """Writes a frame as a folder of files. All of them appear, or none."""

    _LACKING = "bucketBy clusterBy insertInto jdbc orc saveAsTable sortBy xml"

    def __init__(self, df: DataFrame) -> None:
        super().__init__()
        self._df = df
        self._mode = ""
        self._partition_by: list[str] = []

    def mode(self, saveMode: str | None) -> DataFrameWriter:
        """Say what to do if the path exists: error (the default), ignore, append or overwrite."""
        if saveMode is not None:
            self._mode = expect("saveMode", saveMode, str)
        return self

    def partitionBy(self, *cols: str | Sequence[str]) -> DataFrameWriter:
        """Make a folder named `column=value` for each value of these columns."""
        self._partition_by = names("cols", spread(cols))
        return self

    def save(
        self,
        path: Path | None = None,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: str | Sequence[str] | None = None,
        **options: OptionValue | Path | None,
    ) -> None:
        """Write files of the format that was set."""
        paths, settled = self._settle(path, format, options)
        if len(paths) != 1:
            raise IllegalArgumentException("[DESTINATION_REQUIRED] Give one path to write to.")
        self.mode(mode)
        if partitionBy is not None:
            self.partitionBy(partitionBy)
        self._df._frame.write(self._format, paths[0], self._mode, self._partition_by, settled)

    def parquet(
        self,
        path: Path,
        mode: str | None = None,
        partitionBy: str | Sequence[str] | None = None,
        compression: str | None = None,
    ) -> None:
        """Write Parquet files."""
        self.save(format="parquet", **_keywords(locals()))

    def csv(
        self,
        path: Path,
        mode: str | None = None,
        compression: str | None = None,
        sep: str | None = None,
        quote: str | None = None,
        escape: str | None = None,
        header: Flag = None,
        nullValue: str | None = None,
        escapeQuotes: Flag = None,
        quoteAll: Flag = None,
        dateFormat: str | None = None,
        timestampFormat: str | None = None,
        ignoreLeadingWhiteSpace: Flag = None,
        ignoreTrailingWhiteSpace: Flag = None,
        charToEscapeQuoteEscaping: str | None = None,
        encoding: str | None = None,
        emptyValue: str | None = None,
        lineSep: str | None = None,
    ) -> None:
        """Write CSV files."""
        self.save(format="csv", **_keywords(locals()))

    def json(
        self,
        path: Path,
        mode: str | None = None,
        compression: str | None = None,
        dateFormat: str | None = None,
        timestampFormat: str | None = None,
        lineSep: str | None = None,
        encoding: str | None = None,
        ignoreNullFields: Flag = None,
    ) -> None:
        """Write JSON Lines."""
        self.save(format="json", **_keywords(locals()))

    def text(
        self,
        path: Path,
        compression: str | None = None,
        lineSep: str | None = None,
    ) -> None:
        """Write the frame's one column of text, a line for each row."""
        self.save(format="text", **_keywords(locals()))
