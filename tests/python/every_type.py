"""A seeded table of every type, in shapes that call for every encoding."""

import math
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

ROWS = 400_000

UTC_TIME = pa.timestamp("us", "UTC")
TIME_EXTREMES = [datetime.min, datetime.max, datetime(1969, 12, 31, 23, 59, 59, 999_999)]
FLOAT_ODDITIES = [math.nan, math.inf, -math.inf, -0.0, 0.0]
WORDS = ["plain", "", " padded ", 'a "quote", a comma', "two\nlines", "Чайник", "주문", "😀"]


def _uniform(seed, low, high):
    return pc.add(pc.multiply(pc.random(ROWS, initializer=seed), float(high - low)), float(low))


def _integers(seed, low, high):
    return pc.floor(_uniform(seed, low, high)).cast(pa.int64())


def _choices(seed, values):
    return pa.array(values).take(_integers(seed, 0, len(values)))


def _joined(*parts):
    texts = [part if isinstance(part, str) else part.cast(pa.string()) for part in parts]
    return pc.binary_join_element_wise(*texts, "")


def _signed(bits):
    return [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1]


def _decimal(seed, precision, scale):
    nines = "9" * (precision - scale) + "." + "9" * scale
    bound = 10 ** min(precision - scale, 18) - 1
    values = _joined(_integers(seed, -bound, bound), ".", _integers(seed + 1, 0, 10**scale))
    extremes = [Decimal(nines), Decimal("-" + nines), Decimal(1).scaleb(-scale)]
    return f"DECIMAL({precision},{scale})", pa.decimal128(precision, scale), values, extremes


def make():
    """Return the DDL and the table. Extremes lie mid-way, and a tenth of the rest is null."""
    ids = pa.array(range(ROWS))
    rising_micros = pc.add(pc.cumulative_sum(_integers(1, 0, 10**8)), 1_700_000_000 * 10**6)
    # Few values at first and then all different, so that a dictionary has to be given up.
    shifting = pc.if_else(pc.less(ids, 30_000), "same", _joined("key-", ids))
    columns = {
        "flag": ("BOOLEAN", pa.bool_(), _choices(2, [True, False]), []),
        "tiny": ("TINYINT", pa.int8(), _integers(3, -100, 100), _signed(8)),
        "small": ("SMALLINT", pa.int16(), _integers(4, -30_000, 30_000), _signed(16)),
        "medium": ("INT", pa.int32(), _integers(5, -2e9, 2e9), _signed(32)),
        "big": ("BIGINT", pa.int64(), _integers(6, -9e18, 9e18), _signed(64)),
        "rising": ("BIGINT", pa.int64(), pc.multiply(ids, 3), _signed(64)),
        "constant": ("INT", pa.int32(), pa.repeat(7, ROWS), []),
        "absent": ("STRING", pa.string(), pa.nulls(ROWS), []),
        "single": (
            "FLOAT",
            pa.float32(),
            _uniform(7, -1e6, 1e6),
            [*FLOAT_ODDITIES, 3.4028234663852886e38, 1e-45],
        ),
        "measure": (
            "DOUBLE",
            pa.float64(),
            _uniform(8, -1e9, 1e9),
            [*FLOAT_ODDITIES, 1.7976931348623157e308, 5e-324],
        ),
        "rate": ("DOUBLE", pa.float64(), _choices(9, [0.07, 0.19, 0.5]), FLOAT_ODDITIES),
        "price": _decimal(10, 9, 2),
        "amount": _decimal(12, 18, 4),
        "huge": _decimal(14, 38, 10),
        "word": ("STRING", pa.string(), _choices(16, WORDS), ["😀" * 50_000]),
        "shifting": ("STRING", pa.string(), shifting, ["ключ", "z" * 5000]),
        "blob": ("BINARY", pa.binary(), _joined(_integers(17, 0, 1e12)), ["é".encode()]),
        "day": (
            "DATE",
            pa.date32(),
            pc.divide(ids, 1000).cast(pa.int32()),
            [date.min, date.max, date(1582, 10, 10)],
        ),
        "instant": ("TIMESTAMP", UTC_TIME, rising_micros, TIME_EXTREMES),
        "wall": ("TIMESTAMP_NTZ", pa.timestamp("us"), _integers(18, -2e15, 4e15), TIME_EXTREMES),
        "region": ("STRING", pa.string(), _choices(19, ["EU", "a/b c=d%", "서울"]), []),
    }
    ddl = ["id BIGINT NOT NULL"]
    arrays = {"id": ids}
    for seed, (name, (sql_type, arrow_type, values, extremes)) in enumerate(columns.items(), 100):
        kept = pc.greater(pc.random(ROWS, initializer=seed), 0.1)
        usual = pc.if_else(kept, values.cast(arrow_type), None)
        parts = usual[: ROWS // 2], pa.array(extremes, arrow_type), usual[ROWS // 2 :]
        arrays[name] = pa.concat_arrays(parts)[:ROWS]
        ddl.append(f"{name} {sql_type}")
    return ", ".join(ddl), pa.table(arrays)


def around_the_extremes(ddl, table, rows):
    """A slice at an odd offset, and its DDL with every column nullable."""
    return ddl.replace(" NOT NULL", ""), table.slice((ROWS - rows) // 2 - 1, rows)
