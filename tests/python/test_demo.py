"""The file of `make demo`."""

import csv
import runpy
from collections import Counter
from pathlib import Path

import pytest
from harness import ROOT, TABLE, clean, rejects, run_json

EXAMPLES = ROOT / "examples"

# The reason and, where one column is at fault, that column.
VERDICTS = {
    "word in qty": ("type", "qty"),
    "no price": ("type", "unit_price"),
    "other time spelling": ("type", "order_ts"),
    "impossible time": ("type", "order_ts"),
    "short row": ("field_count", None),
    "long row": ("field_count", None),
    "no order_id": ("null", "order_id"),
    "stray quote": ("quote", "product"),
    "invalid byte": ("encoding", "product"),
}


@pytest.mark.parametrize("seed", [1, 2])
def test_the_demo_finds_exactly_the_faults_that_were_put_in(seed):
    generator = runpy.run_path(str(EXAMPLES / "partner_orders.py"))
    generator["write"](Path("orders.csv"), seed)
    faults = Counter()
    for fault, count in generator["FAULTS"].items():
        faults[VERDICTS[fault]] += count
    contract = EXAMPLES / "partner_orders.yaml"

    result = run_json("load", "orders.csv", "--contract", contract, "--to", TABLE)

    assert (result["total"], result["clean"], result["alert_triggered"]) == (6000, 5820, True)
    assert Counter(rejects("reason", "column")) == faults
    lines = dict(enumerate(Path("orders.csv").read_bytes().splitlines()[1:], 2))
    for line, raw in rejects("line", "raw"):
        assert raw == lines.pop(line)
    assert [
        ["" if value is None else str(value).removesuffix("+00:00") for value in row]
        for row in clean()
    ] == list(csv.reader(line.decode() for line in lines.values()))
