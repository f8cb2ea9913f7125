"""DuckDB skips bad records without keeping them.

Tried and no faster: one output file, insertion order, Parquet version 1, other buffer sizes.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from bench.job import EVERY_FAULT, Engine, Job, Setup

_SETTINGS = {"autoinstall_known_extensions": False, "preserve_insertion_order": False}


@contextmanager
def _copy(job: Job, *, tuning: str) -> Iterator[Callable[[], object]]:
    import duckdb

    statement = f"""
        COPY (FROM read_csv($source, columns = {job.columns}, auto_detect = false, header = true,
                            delim = ',', quote = '"', escape = '"', ignore_errors = true))
        TO $table (FORMAT parquet, COMPRESSION snappy, PARQUET_VERSION v2, PER_THREAD_OUTPUT,
                   WRITE_BLOOM_FILTER false, {tuning})"""
    with duckdb.connect(config=_SETTINGS) as connection:
        yield lambda: connection.execute(statement, {"source": job.source, "table": job.table})


ENGINE = Engine(
    "DuckDB",
    "duckdb",
    {
        "small dictionaries": Setup(
            partial(_copy, tuning="DICTIONARY_SIZE_LIMIT 1000"), EVERY_FAULT
        ),
        "small row groups": Setup(partial(_copy, tuning="ROW_GROUP_SIZE 16384"), EVERY_FAULT),
    },
)
