"""An append never loads a record twice unless told to."""

import gzip
import os
from pathlib import Path

import pytest
from harness import (
    HEADER,
    QUARANTINE,
    SCHEMA,
    TO_TABLE,
    column,
    counts,
    load,
    orders,
    published,
    refusal,
    run,
    run_json,
    wait_until,
    write,
)

import ingate

TEXT = orders([1, 2, 3], bad=[2])
SAME_SIZE = orders([4, 5, 6], bad=[5])


@pytest.fixture(autouse=True)
def first_run(_in_an_empty_folder):
    os.utime(write("a.csv", TEXT), (1e9, 1e9))
    return load("a.csv")


@pytest.mark.parametrize(
    "deliver",
    [
        pytest.param(lambda: "a.csv", id="same file"),
        pytest.param(lambda: Path("a.csv").touch() or "a.csv", id="touched"),
        pytest.param(lambda: write("a.csv", TEXT), id="written again"),
        pytest.param(lambda: Path("a.csv").resolve(), id="absolute path"),
        pytest.param(lambda: Path("link.csv").symlink_to("a.csv") or "link.csv", id="link"),
    ],
)
def test_a_file_that_the_table_holds_is_skipped(deliver):
    before = published()

    result = run_json("load", deliver(), *TO_TABLE)

    assert (result["status"], result["total"]) == ("nothing_new", 0)
    assert published() == before


def test_only_the_new_files_of_a_folder_are_loaded():
    write("b.csv", orders([4]))

    result = load("*.csv")

    assert [file["status"] for file in result.files] == ["already_loaded", "loaded"]
    assert (counts(result), column("id")) == ((1, 1, 0, 0), [1, 3, 4])


@pytest.mark.parametrize("text", [SAME_SIZE, TEXT + "4,d,4\n"], ids=["same size", "grown"])
def test_a_changed_file_is_refused_even_with_its_old_time(text, first_run):
    os.utime(write("a.csv", text), (1e9, 1e9))

    message = str(refusal("a.csv"))

    assert "--on-change" in message
    assert first_run.run_id in message


def test_a_change_is_seen_in_a_file_that_was_old_enough_to_be_known_by_its_stamp():
    os.utime(write("b.csv", orders([4])), (1e9, 1e9))
    wait_until(lambda: ingate.check("b.csv", schema=SCHEMA).files[0]["identity"]["stamp"])
    assert [load("b.csv").status for _ in range(2)] == ["loaded", "nothing_new"]

    os.utime(write("b.csv", orders([5])), (1e9, 1e9))

    assert "--on-change" in str(refusal("b.csv"))


@pytest.mark.parametrize(("policy", "ids"), [("append", [1, 3, 4, 6]), ("skip", [1, 3])])
def test_on_change_says_what_a_change_means(policy, ids):
    write("a.csv", SAME_SIZE)

    for _ in range(2):
        run("load", "a.csv", *TO_TABLE, "--on-change", policy)
        assert column("id") == ids


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("renamed.csv", TEXT),
        ("a.csv.gz", gzip.compress(TEXT.encode())),
        ("crlf.csv", TEXT.replace("\n", "\r\n")),
        ("titled.csv", "Sent again on Monday\n" + TEXT),
    ],
    ids=["renamed", "recompressed", "other line ends", "other title"],
)
def test_known_records_under_a_new_path_are_refused(name, content):
    message = str(refusal(write(name, content)))

    assert "--on-duplicate" in message
    assert f"{Path('a.csv').resolve()}" in message


@pytest.mark.parametrize(("policy", "copies"), [("append", 2), ("skip", 1)])
def test_on_duplicate_says_what_a_copy_means(policy, copies):
    write("b.csv", TEXT)
    write("c.csv", orders([4]))

    for _ in range(2):
        run("load", "*.csv", *TO_TABLE, "--on-duplicate", policy)
        assert column("id") == [1, 3] * copies + [4]
        assert column("line", QUARANTINE) == [3] * copies


def test_two_copies_in_one_delivery_are_refused():
    assert "--on-duplicate" in str(refusal([write(name, SAME_SIZE) for name in ("b.csv", "c.csv")]))


def test_files_without_records_are_not_copies_of_each_other():
    assert load([write("monday.csv", HEADER), write("tuesday.csv", HEADER)]).total == 0
    assert load(write("wednesday.csv", HEADER)).total == 0


def test_a_file_that_held_only_its_header_is_loaded_once_it_is_filled():
    load(write("b.csv", HEADER))

    load(write("b.csv", orders([4])))

    assert column("id") == [1, 3, 4]


def test_standard_input_is_known_by_its_content():
    texts = [orders([4]), orders([5]), orders([4])]

    statuses = [run_json("load", "-", *TO_TABLE, stdin=text)["status"] for text in texts]

    assert statuses == ["loaded", "loaded", "nothing_new"]
    assert column("id") == [1, 3, 4, 5]


def test_standard_input_that_repeats_a_file_is_refused():
    assert "--on-duplicate" in run("load", "-", *TO_TABLE, stdin=TEXT, status=3).stderr


def test_a_refused_file_does_not_count_as_loaded():
    refusal(write("b.csv", SAME_SIZE), fail_above=0)

    load("b.csv")

    assert column("id") == [1, 3, 4, 6]
