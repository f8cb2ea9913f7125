"""Columns of made-up values, a batch at a time, as they stand in a CSV file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bench.job import Type

Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]

_START = 1_704_067_200  # 2024-01-01
_DAY = 86_400


@dataclass(frozen=True)
class Rows:
    rng: np.random.Generator
    numbers: Integers

    def __len__(self) -> int:
        return len(self.numbers)


Values = Callable[[Rows], pa.Array]


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    values: Values
    null_share: float = 0

    def text(self, rows: Rows) -> pa.Array:
        text = self.values(rows).cast(pa.string())
        if not self.null_share:
            return text
        return pc.if_else(rows.rng.random(len(rows)) < self.null_share, "", text)


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]  # The first is NOT NULL.
    rows_per_batch: int
    multi_line: bool = False


@dataclass(frozen=True)
class Struct:
    name: str
    fields: Sequence["Field"]

    @property
    def type(self) -> Type:
        return {field.name: field.type for field in self.fields}


@dataclass(frozen=True)
class Array:
    name: str
    element: "Field"
    mean_length: float  # None is empty.

    @property
    def type(self) -> Type:
        return [self.element.type]


Field = Column | Struct | Array


def joined(pieces: pa.Array, lengths: Integers, separator: str = "") -> pa.Array:
    """One text from each run of `lengths` pieces."""
    offsets = np.concatenate(([0], lengths.cumsum())).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, pieces), separator)


def zipf(rng: np.random.Generator, ranks: int, count: int) -> Integers:
    """Draws rank r of range(ranks) with a chance near 1 / (r + 2.7), as words are used."""
    offset = 2.7
    drawn = offset * ((ranks + offset) / offset) ** rng.random(count) - offset
    return drawn.astype(np.int64)


def serial(rows: Rows) -> pa.Array:
    """Rising, with gaps."""
    return pa.array(100_000_000 + 7 * rows.numbers + rows.rng.integers(7, size=len(rows)))


def prefixed(prefix: str, values: Values) -> Values:
    return lambda rows: pc.binary_join_element_wise(prefix, values(rows).cast(pa.string()), "")


def keys(distinct: int) -> Values:
    """A few are frequent and most are rare; a key's size says nothing of its frequency."""
    return lambda rows: pa.array(
        1_000_000 + zipf(rows.rng, distinct, len(rows)) * 2_654_435_761 % 8_999_993
    )


def counts(mean: float) -> Values:
    return lambda rows: pa.array(rows.rng.geometric(1 / mean, len(rows)))


def codes(*names: str) -> Values:
    return lambda rows: pa.array(names).take(zipf(rows.rng, len(names), len(rows)))


def prices(rows: Rows) -> pa.Array:
    cents = rows.rng.lognormal(8, 1.1, len(rows)).astype(np.int64)
    fraction = pc.ascii_lpad(pa.array(cents % 100).cast(pa.string()), 2, "0")
    return pc.binary_join_element_wise(pa.array(cents // 100).cast(pa.string()), fraction, ".")


def measures(decimals: int) -> Values:
    return lambda rows: pa.array(rows.rng.lognormal(2, 1, len(rows)).round(decimals))


def flags(rows: Rows) -> pa.Array:
    return pa.array(rows.rng.random(len(rows)) < 0.8)


def _seconds(rows: Rows) -> Integers:
    """Roughly in order, as an export of events is."""
    return _START + 8 * rows.numbers + rows.rng.integers(3600, size=len(rows))


def timestamps(rows: Rows) -> pa.Array:
    return pa.array(_seconds(rows), pa.timestamp("s"))


def dates(rows: Rows) -> pa.Array:
    days = _seconds(rows) // _DAY + rows.rng.geometric(0.3, len(rows))
    return pa.array(days.astype(np.int32), pa.date32())
