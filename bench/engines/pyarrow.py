"""pyarrow skips records of the wrong width and, with help, nulls bad values.

One bad value fails its reader and its casts, so columns are read as text, and values of the wrong
shape are nulled before the cast. Its Parquet writer has one thread, so each core gets its own.
Tried and no faster: an eager read, dictionary encoding.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from bench.job import Engine, Job, Setup


@contextmanager
def _stream(job: Job, *, block_size: int) -> Iterator[Callable[[], object]]:
    from concurrent.futures import ThreadPoolExecutor
    from threading import Lock

    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.csv as csv
    import pyarrow.parquet as pq

    types_and_shapes = {
        "BIGINT": (pa.int64(), r"^-?\d+$"),
        "BOOLEAN": (pa.bool_(), r"^(true|false)$"),
        "DATE": (pa.date32(), r"^\d{4}-\d\d-\d\d$"),
        "DECIMAL(10,2)": (pa.decimal128(10, 2), r"^-?\d+(\.\d\d?)?$"),
        "DOUBLE": (pa.float64(), r"^-?\d+(\.\d+)?(e-?\d+)?$"),
        "INT": (pa.int32(), r"^-?\d+$"),
        "STRING": (pa.string(), ""),
        "TIMESTAMP": (pa.timestamp("us"), r"^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$"),
    }
    schema = pa.schema({name: types_and_shapes[type_][0] for name, type_ in job.columns.items()})
    reading = (
        csv.ReadOptions(block_size=block_size),
        csv.ParseOptions(newlines_in_values=job.multi_line, invalid_row_handler=lambda _: "skip"),
        csv.ConvertOptions(column_types=dict.fromkeys(job.columns, pa.string())),
    )
    null = pa.nulls(1, pa.string())[0]  # pa.scalar() would import pandas.
    reader_lock = Lock()

    def typed(text: pa.Array, type_: str) -> pa.Array:
        target, shape = types_and_shapes[type_]
        if not shape:
            return text
        return pc.if_else(pc.match_substring_regex(text, shape), text, null).cast(target)

    def write(batches: Iterator[pa.RecordBatch], part: int) -> None:
        with pq.ParquetWriter(
            f"{job.table}/{part}.parquet",
            schema,
            compression="snappy",
            use_dictionary=False,
            store_decimal_as_integer=True,
        ) as writer:
            while True:
                with reader_lock:
                    batch = next(batches, None)
                if batch is None:
                    return
                columns = list(map(typed, batch.columns, job.columns.values()))
                writer.write_batch(pa.RecordBatch.from_arrays(columns, schema=schema))

    def convert() -> None:
        os.mkdir(job.table)
        batches = iter(csv.open_csv(job.source, *reading))
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            list(pool.map(partial(write, batches), range(pa.cpu_count())))

    yield convert


ENGINE = Engine(
    "pyarrow",
    "pyarrow",
    {
        f"{mebibytes} MiB blocks": Setup(
            partial(_stream, block_size=mebibytes << 20), ("short", "long")
        )
        for mebibytes in (1, 4)
    },
)
