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
    command = [program, "load", job.source, "--schema", job.ddl, "--to", job.table]
    yield lambda: subprocess.run(command, check=True)


FUNCTION = Engine("ingate.load()", "ingate", {"default": Setup(_function)}, is_peer=False)
COMMAND = Engine(
    "ingate load", "ingate", {"default": Setup(_command)}, is_peer=False, is_command=True
)
