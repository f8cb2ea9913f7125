"""Every case that was recorded from Spark, through ingate.sql."""

import pytest
from conformance import Engine, mismatch
from harness import ROOT, corpus

FILES = sorted((ROOT / "tests" / "corpus").glob("spark_*.jsonl"))
CASES = [case for file in FILES for case in corpus(file.name)]
DIFFERENCES = corpus("reader_differences.jsonl")


@pytest.mark.filterwarnings("ignore::ingate.errors.IngateWarning")
@pytest.mark.usefixtures("spark")
@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_result_is_sparks(case):
    assert mismatch(case["expect"], Engine("ingate").run(case)) is None


@pytest.mark.filterwarnings("ignore::ingate.errors.IngateWarning")
@pytest.mark.usefixtures("spark")
@pytest.mark.parametrize("case", DIFFERENCES, ids=[case["id"] for case in DIFFERENCES])
def test_a_known_difference_is_as_described(case):
    result = Engine("ingate").run(case)

    assert mismatch(case["ours"], result) is None
    assert mismatch(case["expect"], result) is not None
