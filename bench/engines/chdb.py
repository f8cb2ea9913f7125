"""chDB (ClickHouse) either skips bad records, or keeps them with bad values nulled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from bench.job import EVERY_FAULT, Engine, Job, Setup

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
_NULL = (
    "input_format_csv_use_default_on_bad_values = 1, "
    "input_format_csv_allow_variable_number_of_columns = 1"
)
_SMALL_GROUPS = (
    "output_format_parquet_row_group_size = 65536, "
    "min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0"
)


@contextmanager
def _insert(job: Job, *, settings: str) -> Iterator[Callable[[], object]]:
    from chdb.session import Session

    structure = ", ".join(
        f"{name} Nullable({_TYPES[type_]})" for name, type_ in job.columns.items()
    )
    statement = f"""
        INSERT INTO FUNCTION file({job.table_file!r}, Parquet)
        SELECT * FROM file({job.source!r}, CSVWithNames, {structure!r})
        SETTINGS output_format_parquet_compression_method = 'snappy',
                 output_format_parquet_write_bloom_filter = 0,
                 date_time_input_format = 'basic', {settings}"""
    with Session() as session:
        session.query("SELECT 1")
        yield lambda: session.query(statement)


ENGINE = Engine(
    "chDB",
    "chdb",
    {
        "skipping": Setup(partial(_insert, settings=_SKIP), EVERY_FAULT),
        "nulling": Setup(partial(_insert, settings=_NULL)),
        "nulling, small row groups": Setup(partial(_insert, settings=f"{_NULL}, {_SMALL_GROUPS}")),
    },
)
