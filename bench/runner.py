"""Runs engines on a workload, and checks what they wrote."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow.parquet as pq

from bench.engines import ENGINES
from bench.job import Job, Usage
from bench.workloads.dirty_file import Facts

_PATIENCE_SECONDS = 60
_SLOWEST_BYTES_PER_SECOND = 5e6
# Importing numpy starts threads that spin for a while, on the cores that the work needs.
_ENVIRONMENT = os.environ | {"OPENBLAS_NUM_THREADS": "1"}


class RunError(Exception):
    """An engine failed, or its output is not what the file holds."""


@dataclass(frozen=True)
class Output:
    rows: int
    size: int


@dataclass(frozen=True)
class Run:
    usage: Usage
    table: Output
    quarantine: Output

    @property
    def size(self) -> int:
        return self.table.size + self.quarantine.size


@dataclass
class Outcome:
    """The runs of one engine in its fastest set-up, or why it has none."""

    engine: str
    setup: str = ""
    runs: list[Run] = field(default_factory=list)
    failure: str = ""

    @property
    def usage(self) -> Usage:
        """Median times, and the highest peak."""
        seconds, cpu_seconds, peaks = zip(*(run.usage for run in self.runs), strict=True)
        return Usage(statistics.median(seconds), statistics.median(cpu_seconds), max(peaks))


@dataclass(frozen=True)
class Runner:
    task: str
    source: Path
    facts: Facts
    times_start: bool

    def compare(self, engines: list[str], repetitions: int) -> list[Outcome]:
        """Engines take turns, so that a slow spell of the machine falls on all alike."""
        with self.source.open("rb") as file:
            while file.read(1 << 24):
                pass  # Fills the page cache.
        outcomes = [self._choose_setup(engine) for engine in engines]
        for _ in range(repetitions):
            for outcome in outcomes:
                try:
                    if not outcome.failure:
                        outcome.runs.append(self.run(outcome.engine, outcome.setup))
                except RunError as error:
                    outcome.failure = str(error)
        return outcomes

    def _choose_setup(self, engine: str) -> Outcome:
        """Tries each set-up once, as the best one varies with the data, machine and release."""
        setups = list(ENGINES[engine].setups[self.task])
        if len(setups) == 1:
            return Outcome(engine, setups[0])
        seconds = {}
        for setup in setups:
            try:
                seconds[setup] = self.run(engine, setup).usage.seconds
            except RunError as error:
                failure = str(error)
        if not seconds:
            return Outcome(engine, failure=failure)
        return Outcome(engine, min(seconds, key=seconds.__getitem__))

    def run(self, engine: str, setup: str) -> Run:
        print(f"{self.source.name}: {engine}, {setup}: ", end="", file=sys.stderr, flush=True)
        facts = self.facts
        try:
            # Beside the source, because /tmp may be memory, where writing costs less.
            with tempfile.TemporaryDirectory(prefix="output-", dir=self.source.parent) as output:
                job = Job(
                    self.task,
                    str(self.source),
                    facts.columns,
                    facts.required,
                    facts.multi_line,
                    output,
                )
                usage = self._measure(engine, setup, job)
                files = set(Path(output).rglob("*.parquet"))
                rejects = {file for file in files if file.is_relative_to(job.quarantine)}
                run = Run(usage, _output(files - rejects), _output(rejects))
                answer = Path(job.answer_file).read_text()
                if job.action == "infer":
                    self._check_schema(answer)
                else:
                    if job.action != "load":
                        run = replace(run, table=Output(int(answer), run.table.size))
                    self._check_rows(engine, setup, run)
        except RunError as error:
            print(error, file=sys.stderr)
            raise
        print(f"{usage.seconds:.3f} s, {run.size / 1e6:.1f} MB", file=sys.stderr)
        return run

    def _measure(self, engine: str, setup: str, job: Job) -> Usage:
        whole_process = self.times_start and not ENGINES[engine].is_command
        result = Path(job.output, "usage.json")
        arguments = [
            engine,
            setup,
            json.dumps(job),
            str(result),
            "process" if whole_process else "work",
        ]
        os.sync()  # No run pays for the writes of the one before.
        started = time.perf_counter()
        command = [sys.executable, "-m", "bench.worker", *arguments]
        limit = _PATIENCE_SECONDS + self.source.stat().st_size / _SLOWEST_BYTES_PER_SECOND
        try:
            worker = subprocess.run(
                command, capture_output=True, check=False, timeout=limit, env=_ENVIRONMENT
            )
        except subprocess.TimeoutExpired:
            raise RunError(f"no result within {limit:.0f} s") from None
        seconds = time.perf_counter() - started
        if worker.returncode != 0:
            raise RunError(_cause(worker.stderr.decode(errors="replace")))
        usage = Usage(*json.loads(result.read_text()))
        return usage._replace(seconds=seconds) if whole_process else usage

    def _check_schema(self, schema: str) -> None:
        """Engines differ on the types, but all must find the columns."""
        if missing := [name for name in self.facts.columns if name not in schema]:
            raise RunError(f"did not find the columns {', '.join(missing)}")

    def _check_rows(self, engine: str, setup: str, run: Run) -> None:
        faults = self.facts.faults
        if not ENGINES[engine].is_peer:
            dropped = sum(faults.values())
            quarantined = dropped if self.task.startswith("load") else 0
        elif "assorted" in faults:
            return  # No peer says what a stray quote costs. The report shows the rows it kept.
        else:
            drops = ENGINES[engine].setups[self.task][setup].drops
            dropped = sum(faults.get(kind, 0) for kind in drops)
            quarantined = 0
        expected = self.facts.records - dropped
        if (run.table.rows, run.quarantine.rows) != (expected, quarantined):
            raise RunError(
                f"wrote {run.table.rows:,} rows and {run.quarantine.rows:,} rejects, "
                f"not {expected:,} and {quarantined:,}"
            )


def _output(files: set[Path]) -> Output:
    return Output(
        rows=sum(pq.read_metadata(file).num_rows for file in files),
        size=sum(file.stat().st_size for file in files),
    )


def _cause(stderr: str) -> str:
    """The line of a traceback that names the exception."""
    lines = stderr.rpartition("Traceback (most recent call last):\n")[2].splitlines()
    return next((line[:200] for line in lines if line[:1].strip()), "ended without a message")
