"""Does one job with one engine, in a process of its own, and writes down what that took."""

import json
import os
import resource
import sys
import time
from collections.abc import Sized
from typing import cast

from bench.engines import ENGINES
from bench.job import Job, Usage


def _read(process: int, name: str) -> str:
    with open(f"/proc/{process}/{name}") as file:
        return file.read()


def _family(process: int) -> list[int]:
    """A process and its living descendants, such as Spark's JVM."""
    family = [process]
    for thread in os.listdir(f"/proc/{process}/task"):
        try:
            children = _read(process, f"task/{thread}/children").split()
            family += [member for child in children for member in _family(int(child))]
        except (FileNotFoundError, ProcessLookupError):
            continue  # It has just ended.
    return family


def _cpu_seconds(process: int) -> float:
    """User and system time, its own and that of the children that it has waited for."""
    fields = _read(process, "stat").rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def _peak_bytes(process: int) -> int:
    return 1024 * int(_read(process, "status").partition("VmHWM:")[2].split()[0])


def _family_cpu_seconds() -> float:
    return sum(map(_cpu_seconds, _family(os.getpid())))


def main(engine_name: str, setup: str, job_json: str, result_path: str, timed: str) -> None:
    engine = ENGINES[engine_name]
    job = Job(*json.loads(job_json))
    with engine.setups[job.task][setup].start(job) as work:
        cpu_before = 0 if timed == "process" else _family_cpu_seconds()
        started = time.perf_counter()
        answer = work()
        seconds = time.perf_counter() - started
        cpu_seconds = _family_cpu_seconds() - cpu_before
        if engine.is_command:
            peak_bytes = 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        else:
            peak_bytes = sum(map(_peak_bytes, _family(os.getpid())))
    with open(job.answer_file, "w") as file:
        file.write(str(len(cast(Sized, answer)) if job.action == "read" else answer))
    with open(result_path, "w") as file:
        json.dump(Usage(seconds, cpu_seconds, peak_bytes), file)


if __name__ == "__main__":
    main(*sys.argv[1:])
