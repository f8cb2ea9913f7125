"""Writes a partner's order file, with the faults that such files have in real life."""

import argparse
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

RECORDS = 6000
HEADER = ("order_id", "customer_id", "product", "qty", "unit_price", "country", "order_ts")

# How many records have each fault: 3% in all. No record has two.
FAULTS = {
    "word in qty": 46,
    "no price": 35,
    "other time spelling": 27,
    "impossible time": 11,
    "short row": 22,
    "long row": 15,
    "no order_id": 17,
    "stray quote": 4,
    "invalid byte": 3,
}

# As they stand in the file. Quoted commas, doubled quotes and other scripts are not faults.
PRODUCTS = (
    ("USB-C cable 2 m", "8.90"),
    ("Wireless mouse", "24.50"),
    ("Mechanical keyboard", "89.00"),
    ("Desk lamp", "32.75"),
    ('"Notebook, A5, dotted"', "6.40"),
    ("Laptop stand", "41.20"),
    ('"Monitor 27"" QHD"', "279.99"),
    ("Webcam 1080p", "54.90"),
    ('"Batteries, AA, 12-pack"', "9.99"),
    ("Office chair", "189.00"),
    ("Cafetière 1 l", "27.30"),
    ("Чайник электрический", "36.00"),
    ("무선 이어폰", "74.50"),
    ('"Бумага А4, 500 листов"', "5.80"),
    ("보온병 500ml", "18.60"),
)
COUNTRIES = {"DE": 26, "US": 22, "GB": 14, "FR": 12, "PL": 9, "NL": 7, "KR": 6, "KZ": 4}

# The last three are odd for an order, but valid for an INT that may be null.
QUANTITIES = {"1": 480, "2": 230, "3": 110, "4": 60, "5": 50, "10": 40, "24": 20}
QUANTITIES |= {"0": 3, "-1": 3, "": 4}


def _weighted(rng: random.Random, weights: dict[str, int]) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def _order(rng: random.Random, number: int, time: datetime) -> dict[str, str]:
    product, price = rng.choices(PRODUCTS, range(len(PRODUCTS), 0, -1))[0]
    return {
        "order_id": f"ORD-{number}",
        "customer_id": f"C{rng.randrange(1, 1800):05}",
        "product": product,
        "qty": _weighted(rng, QUANTITIES),
        "unit_price": price,
        "country": _weighted(rng, COUNTRIES),
        "order_ts": f"{time:%Y-%m-%d %H:%M:%S}",
    }


def _spoil(rng: random.Random, order: dict[str, str], time: datetime, fault: str) -> None:
    match fault:
        case "word in qty":
            order["qty"] = rng.choice(("two", "two", "three", "one", "ten", "2 boxes"))
        case "no price":
            order["unit_price"] = "N/A"
        case "other time spelling":
            order["order_ts"] = rng.choice((f"{time:%d.%m.%Y %H:%M}", f"{time:%b %d %Y %I:%M %p}"))
        case "impossible time":
            order["order_ts"] = rng.choice((f"2025-02-30 {time:%X}", f"{time:%Y-%m-%d} 25:61:00"))
        case "short row":
            del order["country"], order["order_ts"]
        case "long row":
            order["product"] = "Cable ties, black"
        case "no order_id":
            order["order_id"] = ""
        case "stray quote":
            order["product"] = '"Deluxe gift box'
        case "invalid byte":
            order["product"] = "Caf\udce9 filter"  # Written as the Latin-1 byte 0xE9.


def lines(seed: int) -> Iterator[str]:
    rng = random.Random(seed)
    faults = [fault for fault, count in FAULTS.items() for _ in range(count)]
    fault_of = dict(zip(rng.sample(range(RECORDS), len(faults)), faults, strict=True))
    time = datetime(2025, 4, 1, 6)
    yield ",".join(HEADER)
    for index in range(RECORDS):
        time += timedelta(seconds=round(rng.expovariate(1 / 400)))
        order = _order(rng, 100001 + index, time)
        if index in fault_of:
            _spoil(rng, order, time, fault_of[index])
        yield ",".join(order.values())


def write(path: Path, seed: int = 1) -> None:
    path.write_bytes("".join(f"{line}\n" for line in lines(seed)).encode(errors="surrogateescape"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="the CSV file to write")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    write(arguments.path, arguments.seed)
