"""DuckDB skips bad CSV records. In JSON it nulls a bad value, and every value of a broken line.

Tried and no faster: one output file, insertion order, Parquet version 1, other buffer sizes.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from bench.job import EVERY_FAULT, Engine, Job, Session, Setup, spell

_SETTINGS = {"autoinstall_known_extensions": False, "preserve_insertion_order": False}
_READERS = {
    "csv": """read_csv($source, {}, header = true, delim = ',', quote = '"', escape = '"',
                       ignore_errors = true)""",
    "json": "read_json($source, {}, format = 'newline_delimited', ignore_errors = true)",
}
_PARQUET = "FORMAT parquet, COMPRESSION snappy, PARQUET_VERSION v2, WRITE_BLOOM_FILTER false"
_TUNINGS = {
    "small dictionaries": "DICTIONARY_SIZE_LIMIT 1000",
    "small row groups": "ROW_GROUP_SIZE 16384",
}


def _rows(job: Job) -> str:
    columns = {name: spell(type_, str, "{}[]", "STRUCT({})") for name, type_ in job.columns.items()}
    reader = _READERS[job.format].format(f"columns = {columns}, auto_detect = false")
    return reader.replace("$source", repr(job.source))


@contextmanager
def _copy(job: Job, *, tuning: str) -> Iterator[Callable[[], object]]:
    import duckdb

    statement = (
        f"COPY (FROM {_rows(job)}) TO {job.table!r} ({_PARQUET}, PER_THREAD_OUTPUT, {tuning})"
    )
    with duckdb.connect(config=_SETTINGS) as connection:
        yield lambda: connection.execute(statement)


@contextmanager
def _read(job: Job) -> Iterator[Callable[[], object]]:
    import duckdb

    # A count alone would not look at the values.
    counts = f"SELECT count(*), count(COLUMNS(*)) FROM {_rows(job)}"
    with duckdb.connect(config=_SETTINGS) as connection:
        if job.action == "count":
            yield lambda: connection.execute(counts).fetchall()[0][0]
        else:
            import pyarrow  # noqa: F401  Which to_arrow_table would import.

            yield lambda: connection.execute(f"FROM {_rows(job)}").to_arrow_table()


@contextmanager
def _etl(job: Job, *, tuning: str) -> Iterator[Callable[[], object]]:
    import duckdb

    script = f"""
        CREATE TEMP {"TABLE" if job.action == "etl" else "VIEW"} orders AS
        SELECT *, (price * qty)::DECIMAL(18,2) AS net_amount, order_ts::DATE AS order_date
        FROM (SELECT * REPLACE (coalesce(qty, 1) AS qty, coalesce(weight, 0) AS weight)
              FROM {_rows(job)});
        SET partitioned_write_max_open_files = 1000;
        COPY orders TO {job.table!r} ({_PARQUET}, PARTITION_BY order_date, {tuning});
        SELECT count(*) FROM read_parquet('{job.table}/*/*.parquet', hive_partitioning = true)"""
    with duckdb.connect(config=_SETTINGS) as connection:
        yield lambda: connection.execute(script).fetchall()[0][0]


@contextmanager
def _describe(job: Job, *, reader: str) -> Iterator[Callable[[], object]]:
    import duckdb

    statement = f"DESCRIBE FROM {reader.format('sample_size = -1')}".replace(
        "$source", repr(job.source)
    )
    with duckdb.connect(config=_SETTINGS) as connection:
        yield lambda: connection.execute(statement).fetchall()


def _tuned(start: Callable[..., Session], drops: tuple[str, ...]) -> dict[str, Setup]:
    return {name: Setup(partial(start, tuning=tuning), drops) for name, tuning in _TUNINGS.items()}


ENGINE = Engine(
    "DuckDB",
    "duckdb",
    {
        "load csv": _tuned(_copy, EVERY_FAULT),
        "load json": _tuned(_copy, ()),
        "read csv": {"to_arrow_table": Setup(_read, EVERY_FAULT)},
        "read json": {"to_arrow_table": Setup(_read)},
        "count csv": {"count": Setup(_read, EVERY_FAULT)},
        **dict.fromkeys(("etl csv", "stream csv"), _tuned(_etl, EVERY_FAULT)),
        **{
            f"infer {format_}": {"DESCRIBE": Setup(partial(_describe, reader=reader))}
            for format_, reader in _READERS.items()
        },
    },
)
