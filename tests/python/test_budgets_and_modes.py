"""When bad records raise the alert, refuse the delivery, or are dropped."""

from pathlib import Path

import pytest
from harness import (
    TO_TABLE,
    column,
    counts,
    load,
    orders,
    published,
    refusal,
    rejects,
    run,
    run_json,
    write,
)

# Of 1,000 records, the most that may be bad. In floating point, 0.7% and 2.9% fall just short.
BUDGETS = [("0", 0), ("0%", 0), ("7", 7), ("1%", 10), ("0.7%", 7), ("2.9%", 29), ("0.25%", 2)]


def delivery(bad):
    return write(f"{bad}.csv", orders(range(1000), bad=range(bad)))


@pytest.mark.parametrize(("budget", "most"), BUDGETS)
def test_the_alert_is_raised_only_above_its_budget(budget, most):
    assert not load(delivery(most), warn_above=budget).alert_triggered
    assert load(delivery(most + 1), warn_above=budget).alert_triggered


@pytest.mark.parametrize(("budget", "most"), BUDGETS)
def test_a_delivery_is_refused_only_above_its_budget(budget, most):
    assert load(delivery(most), fail_above=budget).quarantined == most
    assert refusal(delivery(most + 1), fail_above=budget).result.quarantined == most + 1


@pytest.mark.parametrize(
    ("bad", "alert", "status"), [(10, False, 0), (11, True, 0), (500, True, 0), (501, True, 3)]
)
def test_the_default_budgets_are_1_and_50_percent(bad, alert, status):
    assert run_json("load", delivery(bad), *TO_TABLE, status=status)["alert_triggered"] == alert


def test_a_budget_covers_the_run_and_not_its_first_records():
    write("a.csv", orders(range(50_000), bad=range(50_000)))
    write("b.csv", orders(range(50_000, 100_000)))

    assert counts(load("*.csv", fail_above="50%")) == (100_000, 50_000, 50_000, 0)


@pytest.mark.parametrize("threads", [1, 8])
def test_failfast_names_the_first_bad_record_in_file_order(threads):
    many = range(120_000)
    write("in/a.csv", orders(many))
    write("in/b.csv", orders(many, bad=range(100_000, 120_000)))
    write("in/c.csv", orders(many, bad=many))

    error = refusal("in", options={"mode": "FAILFAST"}, threads=threads)

    assert error.condition == "MALFORMED_RECORD_IN_PARSING"
    assert 'b.csv:100002: qty "two"' in str(error)


def test_dropmalformed_counts_rejects_by_reason_and_stores_none():
    write("in.csv", orders(range(3)) + "3,d,secret\n4,secret\n")

    result = load("in.csv", options={"mode": "DROPMALFORMED"})

    assert counts(result) == (5, 3, 0, 2)
    assert (result.reasons, result.bad_pct) == ({"type": 1, "field_count": 1}, 40)
    assert (column("id"), rejects()) == ([0, 1, 2], [])
    stored = [file for file in Path().glob("table*/**/*") if file.is_file()]
    assert [file for file in stored if b"secret" in file.read_bytes()] == []


def test_dropped_records_count_against_the_budget():
    flags = ("--option", "mode=DROPMALFORMED", "--fail-above", "4")

    run("load", delivery(5), *TO_TABLE, *flags, status=3)

    assert not published()
