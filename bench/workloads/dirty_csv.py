"""Writes a table as CSV, with 1% of its records spoiled."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench.job import Type
from bench.workloads.dirty_file import JUNK, Facts, write_records
from bench.workloads.values import Mask, Rows, Table

_FAULT_SHARES = {"type": 0.007, "short": 0.0015, "long": 0.0015}


def write(table: Table, path: Path, size: int, seed: int) -> Facts:
    columns: dict[str, Type] = {column.name: column.type for column in table.columns}
    with path.open("wb") as file:
        file.write(f"{','.join(columns)}\n".encode())
        records, faults = write_records(
            file,
            partial(_lines, table),
            _FAULT_SHARES,
            rows_per_batch=table.rows_per_batch,
            size=size,
            seed=seed,
        )
    return Facts(columns, [table.columns[0].name], table.multi_line, records, faults)


def _lines(table: Table, rows: Rows, has: Mapping[str, Mask]) -> pa.Array:
    fields = [column.text(rows) for column in table.columns]
    typed = [index for index, column in enumerate(table.columns) if column.type in JUNK]
    victim = np.where(has["type"], rows.rng.choice(typed, len(rows)), -1)
    for index in typed:
        fields[index] = pc.if_else(victim == index, JUNK[table.columns[index].type], fields[index])

    # The join leaves out a null along with its separator.
    absent = pa.scalar(None, pa.string())
    fields[-1] = pc.if_else(has["short"], absent, fields[-1])
    fields.append(pc.if_else(has["long"], "extra", absent))
    return pc.binary_join_element_wise(*fields, ",", null_handling="skip")
