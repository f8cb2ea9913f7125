"""What the writers of CSV and JSON share: the faults, and the account of what was written."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench.job import Type
from bench.workloads.values import Mask, Rows

JUNK = {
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
    columns: dict[str, Type]
    required: list[str]
    multi_line: bool
    records: int
    faults: dict[str, int]  # Bad records by kind. None has two faults.


def write_records(
    file: BinaryIO,
    lines: Callable[[Rows, Mapping[str, Mask]], pa.Array],
    fault_shares: Mapping[str, float],
    *,
    rows_per_batch: int,
    size: int,
    seed: int,
) -> tuple[int, dict[str, int]]:
    """Writes whole batches, at least one, until the file has `size` bytes.

    `lines` is told which rows have each kind of fault. Returns the counts of records and faults.
    """
    rng = np.random.default_rng(seed)
    shares = list(fault_shares.values())
    faults: Counter[str] = Counter()
    records = 0
    while records == 0 or file.tell() < size:
        rows = Rows(rng, np.arange(records, records + rows_per_batch))
        drawn = rng.choice(len(shares) + 1, len(rows), p=[*shares, 1 - sum(shares)])
        has = {kind: drawn == index for index, kind in enumerate(fault_shares)}
        faults.update({kind: int(mask.sum()) for kind, mask in has.items()})
        text = pc.binary_join_element_wise(lines(rows, has), "\n", "")
        file.write(text.buffers()[2][: pc.sum(pc.binary_length(text)).as_py()])
        records += len(rows)
    return records, dict(faults)
