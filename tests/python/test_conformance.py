"""Every case that was recorded from Spark, through ingate.sql."""

import pytest
from conformance import Engine, mismatch
from harness import ROOT, corpus

FILES = sorted((ROOT / "tests" / "corpus").glob("spark_*.jsonl"))
CASES = [case for file in FILES for case in corpus(file.name)]


@pytest.mark.filterwarnings("ignore::ingate.errors.IngateWarning")
@pytest.mark.usefixtures("spark")
@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_result_is_sparks(case):
    assert mismatch(case["expect"], Engine("ingate").run(case)) is None
