"""The results as Markdown."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from bench.engines import ENGINES
from bench.runner import Outcome, Runner

_COLUMNS = {
    "Engine": "---",
    "Set-up": "---",
    "Time, s": "--:",
    "Speed vs fastest peer": "--:",
    "CPU, s": "--:",
    "Peak memory, MB": "--:",
    "Output, MB": "--:",
    "Size vs smallest peer": "--:",
    "Rows": "--:",
    "Rejects kept": "--:",
}


def preamble(engines: list[str], repetitions: int, seed: int) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    packages = dict.fromkeys(ENGINES[engine].package for engine in engines)
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"{memory:.0f} GiB, Linux {platform.release()}, Python {platform.python_version()}.\n"
        f"{', '.join(f'{package} {version(package)}' for package in packages)}.\n"
        f"Loads write Snappy Parquet. Warm page cache; median of {repetitions}, seed {seed}.\n"
        "ingate's output includes its lineage columns and quarantine, and its time includes fsync."
    )


def section(title: str, runner: Runner, outcomes: list[Outcome]) -> str:
    facts = runner.facts
    finished = [outcome for outcome in outcomes if not outcome.failure]
    peers = [outcome for outcome in finished if ENGINES[outcome.engine].is_peer]
    rows = [list(_COLUMNS), list(_COLUMNS.values()), *(_row(each, peers) for each in finished)]
    if not runner.task.startswith(("load", "etl", "stream", "filter")):
        rows = [row[: list(_COLUMNS).index("Output, MB")] for row in rows]
    return "\n".join(
        [
            f"\n### {title}\n",
            f"{runner.source.stat().st_size / 1e6:,.1f} MB, {len(facts.columns)} columns, "
            f"{facts.records:,} records, {sum(facts.faults.values()):,} of them bad.\n",
            *(f"| {' | '.join(row)} |" for row in rows),
            *(
                f"\n{ENGINES[outcome.engine].title} failed, and is left out: `{outcome.failure}`"
                for outcome in outcomes
                if outcome.failure
            ),
        ]
    )


def _row(outcome: Outcome, peers: list[Outcome]) -> list[str]:
    usage = outcome.usage
    last = outcome.runs[-1]
    speed = size = ""
    if peers:
        speed = f"{min(peer.usage.seconds for peer in peers) / usage.seconds:.2f}x"
        if smallest := min(peer.runs[-1].size for peer in peers):
            size = f"{last.size / smallest:.2f}x"
    return [
        ENGINES[outcome.engine].title,
        outcome.setup,
        f"{usage.seconds:.3f}",
        speed,
        f"{usage.cpu_seconds:.2f}",
        f"{usage.peak_bytes / 1e6:,.0f}",
        f"{last.size / 1e6:,.2f}",
        size,
        f"{last.table.rows:,}",
        f"{last.quarantine.rows:,}",
    ]
