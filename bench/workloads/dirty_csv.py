"""Writes a table as CSV, with 1% of its records spoiled."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench.workloads.values import Rows, Table

_FAULT_SHARES = {"type": 0.007, "short": 0.0015, "long": 0.0015}
_JUNK = {
    "BIGINT": "unknown",
    "BOOLEAN": "maybe",
    "DATE": "pending",
    "DECIMAL(10,2)": "N/A",
    "DOUBLE": "error",
    "INT": "two",
    "TIMESTAMP": "yesterday",
}


@dataclass(frozen=True)
class Facts:
    columns: dict[str, str]
    required: list[str]
    multi_line: bool
    records: int
    faults: dict[str, int]  # Bad records by kind. None has two faults.


def write(table: Table, path: Path, size: int, seed: int) -> Facts:
    """Writes whole batches, at least one, until the file has `size` bytes."""
    rng = np.random.default_rng(seed)
    columns = {column.name: column.type for column in table.columns}
    faults: Counter[str] = Counter()
    records = 0
    with path.open("wb") as file:
        file.write(f"{','.join(columns)}\n".encode())
        while records == 0 or file.tell() < size:
            rows = Rows(rng, np.arange(records, records + table.rows_per_batch))
            file.write(_lines(table, rows, faults))
            records += len(rows)
    return Facts(columns, [table.columns[0].name], table.multi_line, records, dict(faults))


def _lines(table: Table, rows: Rows, faults: Counter[str]) -> pa.Buffer:
    shares = list(_FAULT_SHARES.values())
    drawn = rows.rng.choice(len(shares) + 1, len(rows), p=[*shares, 1 - sum(shares)])
    has = {kind: drawn == index for index, kind in enumerate(_FAULT_SHARES)}
    faults.update({kind: int(mask.sum()) for kind, mask in has.items()})

    fields = [column.text(rows) for column in table.columns]
    typed = [index for index, column in enumerate(table.columns) if column.type in _JUNK]
    victim = np.where(has["type"], rows.rng.choice(typed, len(rows)), -1)
    for index in typed:
        fields[index] = pc.if_else(victim == index, _JUNK[table.columns[index].type], fields[index])

    # The join leaves out a null along with its separator.
    absent = pa.scalar(None, pa.string())
    fields[-1] = pc.if_else(has["short"], absent, fields[-1])
    fields.append(pc.if_else(has["long"], "extra", absent))
    records = pc.binary_join_element_wise(*fields, ",", null_handling="skip")
    lines = pc.binary_join_element_wise(records, "\n", "")
    return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]
