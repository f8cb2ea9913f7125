"""Writes records as JSON Lines or as one array, clean or with 1% of them spoiled."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench.workloads.dirty_file import JUNK, Facts, write_records
from bench.workloads.values import Array, Column, Field, Mask, Rows, Struct, joined

_ROWS_PER_BATCH = 20_000
_QUOTED_TYPES = ("DATE", "STRING", "TIMESTAMP")


def write_lines(
    fields: Sequence[Field], path: Path, size: int, seed: int, *, dirty: bool, shuffled: bool
) -> Facts:
    """If `shuffled`, each object, at every depth, has its keys in an order of its own."""

    def lines(rows: Rows, has: Mapping[str, Mask]) -> pa.Array:
        return _cut(_objects(fields, rows, has["type"], shuffled), rows, has["cut"])

    shares = {"type": 0.007 * dirty, "cut": 0.003 * dirty}
    with path.open("wb") as file:
        counts = write_records(
            file, lines, shares, rows_per_batch=_ROWS_PER_BATCH, size=size, seed=seed
        )
    return _facts(fields, *counts)


def write_array(fields: Sequence[Field], path: Path, size: int, seed: int) -> Facts:
    """One element a line, 1% of them with a value of the wrong type."""

    def lines(rows: Rows, has: Mapping[str, Mask]) -> pa.Array:
        openings = pc.if_else(rows.numbers == 0, "[", ",")
        return _concat(openings, _objects(fields, rows, has["type"], shuffled=False))

    with path.open("wb") as file:
        counts = write_records(
            file, lines, {"type": 0.01}, rows_per_batch=_ROWS_PER_BATCH, size=size, seed=seed
        )
        file.write(b"]\n")
    return _facts(fields, *counts)


def _facts(fields: Sequence[Field], records: int, faults: dict[str, int]) -> Facts:
    return Facts(
        {field.name: field.type for field in fields}, [fields[0].name], False, records, faults
    )


def _concat(*pieces: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*pieces, "")


def _cut(lines: pa.Array, rows: Rows, is_cut: Mask) -> pa.Array:
    stumps = [line[: rows.rng.integers(1, len(line))] for line in lines.filter(is_cut).to_pylist()]
    return pc.replace_with_mask(lines, pa.array(is_cut), pa.array(stumps, pa.string()))


def _can_spoil(field: Field) -> bool:
    """Any value passes for a STRING."""
    if isinstance(field, Struct):
        return any(map(_can_spoil, field.fields))
    return _can_spoil(field.element) if isinstance(field, Array) else field.type in JUNK


def _values(field: Field, rows: Rows, spoiled: Mask, shuffled: bool) -> pa.Array:
    """Each `spoiled` row has one value of the wrong type somewhere within."""
    if isinstance(field, Struct):
        return _objects(field.fields, rows, spoiled, shuffled)
    if isinstance(field, Array):
        return _arrays(field, rows, spoiled, shuffled)
    return _scalars(field, rows, spoiled)


def _scalars(column: Column, rows: Rows, spoiled: Mask) -> pa.Array:
    text = plain = column.text(rows)
    if column.type in _QUOTED_TYPES:
        text = _concat('"', plain, '"')
    if column.null_share:
        text = pc.if_else(pc.equal(plain, ""), "null", text)
    return pc.if_else(spoiled, f'"{JUNK[column.type]}"', text) if spoiled.any() else text


def _arrays(array: Array, rows: Rows, spoiled: Mask, shuffled: bool) -> pa.Array:
    lengths = rows.rng.geometric(1 / array.mean_length, len(rows))
    element_rows = Rows(rows.rng, rows.numbers.repeat(lengths))
    last_spoiled = np.zeros(len(element_rows), np.bool_)
    last_spoiled[lengths.cumsum() - 1] = spoiled
    elements = _values(array.element, element_rows, last_spoiled, shuffled)
    return _concat("[", joined(elements, lengths, ","), "]")


def _objects(fields: Sequence[Field], rows: Rows, spoiled: Mask, shuffled: bool) -> pa.Array:
    spoilable = [index for index, field in enumerate(fields) if _can_spoil(field)]
    victim = np.where(spoiled, rows.rng.choice(spoilable, len(rows)), -1)
    members = [
        _concat(f'"{field.name}":', _values(field, rows, victim == index, shuffled))
        for index, field in enumerate(fields)
    ]
    order = np.arange(len(fields) * len(rows)).reshape(len(fields), -1).T
    if shuffled:
        order = rows.rng.permuted(order, axis=1)
    by_row = pa.concat_arrays(members).take(order.ravel())
    return _concat("{", joined(by_row, np.full(len(rows), len(fields)), ","), "}")
