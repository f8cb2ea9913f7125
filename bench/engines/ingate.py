"""ingate with its default settings: bad records are kept, and the output is made durable."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bench.engines import frames
from bench.job import Engine, Job, Setup


@contextmanager
def _function(job: Job) -> Iterator[Callable[[], object]]:
    import ingate

    yield lambda: ingate.load(job.source, schema=job.ddl, to=job.table)


@contextmanager
def _command(job: Job) -> Iterator[Callable[[], object]]:
    import subprocess

    program = os.path.join(os.path.dirname(sys.executable), "ingate")
    load = ["load", job.source, "--schema", job.ddl, "--to", job.table]
    arguments = ["infer", job.source, "--ddl"] if job.action == "infer" else load
    yield lambda: subprocess.check_output([program, *arguments])


@contextmanager
def _frame(job: Job) -> Iterator[Callable[[], object]]:
    from ingate.sql import SparkSession, functions

    if job.action == "read":
        import pyarrow  # noqa: F401  Which toArrow would import.

    spark = SparkSession.builder.config("spark.sql.session.timeZone", "UTC").getOrCreate()
    yield {
        "read": lambda: frames.good_rows(spark, job).toArrow(),
        "count": lambda: frames.good_rows(spark, job).count(),
        "filter": lambda: frames.filter_and_write(spark, job),
        "etl": lambda: frames.minimal_etl(spark, functions, job),
        "stream": lambda: frames.minimal_etl(spark, functions, job),
    }[job.action]


_LOADS = ("load csv", "load json")

FUNCTION = Engine(
    "ingate.load()",
    "ingate",
    {task: {"default": Setup(_function)} for task in _LOADS},
    is_peer=False,
)
COMMAND = Engine(
    "ingate command",
    "ingate",
    {task: {"default": Setup(_command)} for task in (*_LOADS, "infer csv", "infer json")},
    is_peer=False,
    is_command=True,
)
FRAME = Engine(
    "ingate DataFrame",
    "ingate",
    {
        task: {"default": Setup(_frame)}
        for task in ("read csv", "read json", "count csv", "filter csv", "etl csv", "stream csv")
    },
    is_peer=False,
)
