"""DuckDB skips bad CSV records. In JSON it nulls a bad value, and every value of a broken line.

Tried and no faster: one output file, insertion order, Parquet version 1, other buffer sizes.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from bench.job import EVERY_FAULT, Engine, Job, Setup, spell

_SETTINGS = {"autoinstall_known_extensions": False, "preserve_insertion_order": False}
_READERS = {
    "csv": """read_csv($source, {}, header = true, delim = ',', quote = '"', escape = '"',
                       ignore_errors = true)""",
    "json": "read_json($source, {}, format = 'newline_delimited', ignore_errors = true)",
}
_TUNINGS = {
    "small dictionaries": "DICTIONARY_SIZE_LIMIT 1000",
    "small row groups": "ROW_GROUP_SIZE 16384",
}


@contextmanager
def _copy(job: Job, *, reader: str, tuning: str) -> Iterator[Callable[[], object]]:
    import duckdb

    columns = {name: spell(type_, str, "{}[]", "STRUCT({})") for name, type_ in job.columns.items()}
    statement = f"""
        COPY (FROM {reader.format(f"columns = {columns}, auto_detect = false")})
        TO $table (FORMAT parquet, COMPRESSION snappy, PARQUET_VERSION v2, PER_THREAD_OUTPUT,
                   WRITE_BLOOM_FILTER false, {tuning})"""
    with duckdb.connect(config=_SETTINGS) as connection:
        yield lambda: connection.execute(statement, {"source": job.source, "table": job.table})


@contextmanager
def _describe(job: Job, *, reader: str) -> Iterator[Callable[[], object]]:
    import duckdb

    statement = f"DESCRIBE FROM {reader.format('sample_size = -1')}".replace(
        "$source", repr(job.source)
    )
    with duckdb.connect(config=_SETTINGS) as connection:
        yield lambda: connection.execute(statement).fetchall()


def _loads(format_: str, drops: tuple[str, ...]) -> dict[str, Setup]:
    return {
        name: Setup(partial(_copy, reader=_READERS[format_], tuning=tuning), drops)
        for name, tuning in _TUNINGS.items()
    }


ENGINE = Engine(
    "DuckDB",
    "duckdb",
    {
        "load csv": _loads("csv", EVERY_FAULT),
        "load json": _loads("json", ()),
        **{
            f"infer {format_}": {"DESCRIBE": Setup(partial(_describe, reader=reader))}
            for format_, reader in _READERS.items()
        },
    },
)
