"""ingate with its default settings: bad records are kept, and the output is made durable."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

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
    arguments = ["infer", job.source, "--ddl"] if job.infers else load
    yield lambda: subprocess.check_output([program, *arguments])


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
