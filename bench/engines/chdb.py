"""chDB (ClickHouse) either skips bad records, or keeps them with bad values nulled.

Dirty JSON is read as lines of text, whose values are extracted. Skipping errors in JSONEachRow
loses good records and takes minutes on 300 MB, so that format is left to fail at once.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from bench.job import EVERY_FAULT, Engine, Job, Session, Setup, spell

_TYPES = {
    "BIGINT": "Int64",
    "BOOLEAN": "Bool",
    "DATE": "Date32",
    "DECIMAL(10,2)": "Decimal(10,2)",
    "DOUBLE": "Float64",
    "INT": "Int32",
    "STRING": "String",
    "TIMESTAMP": "DateTime64(6)",
}
_SKIP = "input_format_allow_errors_ratio = 1, input_format_allow_errors_num = 1000000000"
_STRICT = "input_format_allow_errors_num = 0"
_RAGGED = "input_format_csv_allow_variable_number_of_columns = 1"
_NULL = f"input_format_csv_use_default_on_bad_values = 1, {_RAGGED}"
_SMALL_GROUPS = (
    "output_format_parquet_row_group_size = 65536, "
    "min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0"
)
_WHOLE_FILE = (
    "input_format_max_rows_to_read_for_schema_inference = 1000000000000, "
    "input_format_max_bytes_to_read_for_schema_inference = 1000000000000"
)


@contextmanager
def _session(statement: str, output: str = "CSV") -> Iterator[Callable[[], object]]:
    from chdb.session import Session

    with Session() as session:
        session.query("SELECT 1", output)
        yield lambda: session.query(statement, output)


def _format(job: Job) -> str:
    return "CSVWithNames" if job.task.endswith("csv") else "JSONEachRow"


def _scalar(type_: str) -> str:
    return f"Nullable({_TYPES[type_]})"


def _select(job: Job, *, settings: str, by_line: bool = False) -> Session:
    structure = ", ".join(
        f"{name} {spell(type_, _scalar, 'Array({})', 'Tuple({})')}"
        for name, type_ in job.columns.items()
    )
    rows = f"* FROM file({job.source!r}, {_format(job)}, {structure!r})"
    if by_line:
        names = ", ".join(f"record.{name} AS {name}" for name in job.columns)
        rows = f"""{names} FROM (SELECT JSONExtract(line, 'Tuple({structure})') AS record
                                 FROM file({job.source!r}, LineAsString))"""
    if job.action == "read":
        return _session(
            f"""SELECT {rows} SETTINGS output_format_arrow_compression_method = 'none',
                                       date_time_input_format = 'basic', {settings}""",
            "ArrowTable",
        )
    return _session(f"""
        INSERT INTO FUNCTION file({job.table_file!r}, Parquet)
        SELECT {rows}
        SETTINGS output_format_parquet_compression_method = 'snappy',
                 output_format_parquet_write_bloom_filter = 0,
                 date_time_input_format = 'basic', {settings}""")


def _describe(job: Job) -> Session:
    return _session(
        f"DESCRIBE file({job.source!r}, {_format(job)}) SETTINGS {_WHOLE_FILE}, {_RAGGED}"
    )


ENGINE = Engine(
    "chDB",
    "chdb",
    {
        "load csv": {
            "skipping": Setup(partial(_select, settings=_SKIP), EVERY_FAULT),
            "nulling": Setup(partial(_select, settings=_NULL)),
            "nulling, small row groups": Setup(
                partial(_select, settings=f"{_NULL}, {_SMALL_GROUPS}")
            ),
        },
        "load json": {
            "JSONEachRow": Setup(partial(_select, settings=_STRICT)),
            "JSONEachRow, small row groups": Setup(partial(_select, settings=_SMALL_GROUPS)),
            "JSONExtract": Setup(partial(_select, settings=_SMALL_GROUPS, by_line=True)),
        },
        "read csv": {
            "skipping": Setup(partial(_select, settings=_SKIP), EVERY_FAULT),
            "nulling": Setup(partial(_select, settings=_NULL)),
        },
        "read json": {"JSONEachRow": Setup(partial(_select, settings=_STRICT))},
        "infer csv": {"DESCRIBE": Setup(_describe)},
        "infer json": {"DESCRIBE": Setup(_describe)},
    },
)
