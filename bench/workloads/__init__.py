"""Seeded dirty files, and what their generators know about them."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from bench.workloads import dirty_csv, dirty_json, tables
from bench.workloads.dirty_file import Facts
from examples import partner_orders


@dataclass(frozen=True)
class Workload:
    title: str
    write: Callable[[Path, int, int], Facts]  # Given the path, the size in bytes and the seed.
    scale: float = 1  # Its size, as a multiple of the size asked for.
    times_start: bool = False
    with_peers: bool = True
    suffix: str = ".csv"
    action: str = "load"
    file_of: str = ""  # The workload whose file it uses, if not its own.


def _write_small(path: Path, _size: int, seed: int) -> Facts:
    return dirty_csv.write(replace(tables.ORDERS, rows_per_batch=6000), path, 0, seed)


def _write_demo(path: Path, _size: int, seed: int) -> Facts:
    partner_orders.write(path, seed)
    types = {"qty": "INT", "unit_price": "DECIMAL(10,2)", "order_ts": "TIMESTAMP"}
    return Facts(
        columns={name: types.get(name, "STRING") for name in partner_orders.HEADER},
        required=["order_id"],
        multi_line=False,
        records=partner_orders.RECORDS,
        faults={"assorted": sum(partner_orders.FAULTS.values())},
    )


def _json_lines() -> dict[str, Workload]:
    shapes = {"flat": tables.ORDERS.columns, "nested": tables.NESTED_ORDERS}
    return {
        f"json-{shape}{'' if dirty else '-clean'}{'-shuffled' if shuffled else ''}": Workload(
            f"JSON Lines, {shape}, {'dirty' if dirty else 'clean'}, "
            f"keys in {'shuffled' if shuffled else 'fixed'} order",
            partial(dirty_json.write_lines, fields, dirty=dirty, shuffled=shuffled),
            suffix=".jsonl",
        )
        for shape, fields in shapes.items()
        for dirty in (True, False)
        for shuffled in (False, True)
    }


_LOADS = {
    "typed": Workload("Typed columns", partial(dirty_csv.write, tables.ORDERS)),
    "text": Workload("Quoted multi-line text", partial(dirty_csv.write, tables.REVIEWS)),
    "wide": Workload("200 columns", partial(dirty_csv.write, tables.READINGS)),
    "small": Workload(
        "6,000 typed rows, process start included", _write_small, 0, times_start=True
    ),
    "demo": Workload("The demo file, process start included", _write_demo, 0, times_start=True),
    "large": Workload(
        "Typed columns, for peak memory",
        partial(dirty_csv.write, tables.ORDERS),
        10,
        with_peers=False,
    ),
    **_json_lines(),
    "json-array": Workload(
        "One JSON array, for peak memory",
        partial(dirty_json.write_array, tables.NESTED_ORDERS),
        10,
        with_peers=False,
        suffix=".json",
    ),
}

# The JSON is clean, so that every peer can read it.
WORKLOADS = _LOADS | {
    name: replace(_LOADS[load], title=title, action=name.partition("-")[0], file_of=load)
    for name, load, title in (
        ("infer-typed", "typed", "Inference from the whole file: typed CSV"),
        ("infer-json-flat", "json-flat-clean", "Inference from the whole file: flat JSON Lines"),
        ("infer-json-nested", "json-nested-clean", "Inference from the whole file: nested JSON"),
        ("read-typed", "typed", "Reading to Arrow: typed CSV"),
        ("read-text", "text", "Reading to Arrow: quoted multi-line CSV"),
        ("read-json-flat", "json-flat-clean", "Reading to Arrow: flat JSON Lines"),
        ("read-json-nested", "json-nested-clean", "Reading to Arrow: nested JSON Lines"),
        ("etl-typed", "typed", "The minimal ETL: filter, derive, cache, write by date, read back"),
        ("stream-typed", "typed", "The minimal ETL without its cache"),
        ("count-demo", "demo", "From process start to the count of the demo file's good rows"),
        ("filter-large", "large", "Scan, filter and write, for peak memory"),
    )
}


def _generators_digest() -> str:
    sources = [*sorted(Path(__file__).parent.glob("*.py")), Path(partner_orders.__file__)]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


def generate(name: str, megabytes: float, seed: int, folder: Path) -> tuple[Path, Facts]:
    """Writes the workload's file, unless `folder` holds it from the same generators."""
    workload = WORKLOADS[name]
    name = workload.file_of or name
    megabytes *= workload.scale
    stem = f"{name}-{megabytes:g}MB-seed{seed}" if megabytes else f"{name}-seed{seed}"
    path = folder / f"{stem}{workload.suffix}"
    note = folder / f"{stem}.facts"
    if path.exists() and note.exists():
        known = json.loads(note.read_text())
        if known.pop("generators") == _generators_digest():
            return path, Facts(**known)
    folder.mkdir(parents=True, exist_ok=True)
    note.unlink(missing_ok=True)
    facts = workload.write(path, round(megabytes * 1e6), seed)
    note.write_text(json.dumps({**asdict(facts), "generators": _generators_digest()}))
    return path, facts
