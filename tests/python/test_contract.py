"""The ways to state a contract."""

import json
from pathlib import Path

import pytest
from harness import (
    QUARANTINE,
    SCHEMA,
    TABLE,
    clean,
    column,
    load,
    load_text,
    rejects,
    rows,
    run,
    run_json,
    write,
)

import ingate

CONTRACT = """\
source: in.csv
to: table
columns:
  - {name: id, type: INT, required: true}
  - {name: qty, type: INT, aliases: [quantity, Menge]}
options:
  nullValues: [NA, "-"]
  comment: "#"
fail_above: 1
"""

SPARK_JSON = json.dumps(
    {
        "type": "struct",
        "fields": [
            {"name": "id", "type": "integer", "nullable": False, "metadata": {}},
            {"name": "price", "type": "decimal(5,2)", "nullable": True, "metadata": {}},
        ],
    }
)
DDL = "id INT NOT NULL,\nprice DECIMAL(5,2)\n"


class StructType:
    def json(self):
        return SPARK_JSON


@pytest.mark.parametrize("name", ["qty", "quantity", "MENGE"])
def test_a_contract_file_holds_the_whole_job(name):
    write("in.csv", f"id,{name}\n1,5\n# note\n2,NA\n3,-\n,4\n")

    result = run_json("load", "--contract", write("contract.yaml", CONTRACT))

    assert clean("id", "qty") == [(1, 5), (2, None), (3, None)]
    assert rejects("line", "reason") == [(6, "null")]
    assert result["drift"] == []


def test_flags_win_over_the_contract():
    write("contract.yaml", CONTRACT)
    write("other.csv", "id,qty\n1,NA\n; note\n#2,5\n,6\n")
    flags = ("--to", "elsewhere", "--fail-above", "2", "--option", "COMMENT=;")

    run("load", "other.csv", "--contract", "contract.yaml", *flags)

    assert rows("elsewhere") == [(1, None)]
    assert column("record", "elsewhere_quarantine") == ["#2,5", ",6"]
    assert not Path(TABLE).exists()


def test_keywords_win_over_the_contract():
    write("in.csv", "id,qty\n007,two\n")

    ingate.load(contract=write("contract.yaml", CONTRACT), schema="id STRING, qty STRING")

    assert clean() == [("007", "two")]


@pytest.mark.parametrize(
    ("right", "wrong", "line", "hint"),
    [
        ("fail_above", "fail_abov", 9, "fail_above"),
        ("fail_above: 1", "fail_above: lots", 9, "lots"),
        ("fail_above: 1", "to: again", 9, "to"),
        ("required", "requierd", 4, "required"),
        ("required: true", "required: maybe", 4, "maybe"),
        ("qty, type: INT", "qty, type: INTT", 5, "INTT"),
        ("qty, type: INT", "qty, type: DECIMAL(5,2)", 5, "quotes"),
        ("qty, type: INT", "qty", 5, "type"),
        ("name: qty", "name: ID", 5, "ID"),
        ("[quantity, Menge]", "[id]", 5, "id"),
        ("comment", "coment", 8, "comment"),
        ('"#"', "#", 8, "quotes"),
        ("to: table", "to: table: x", 2, "YAML"),
    ],
)
def test_a_mistake_in_the_contract_names_its_line(right, wrong, line, hint):
    write("in.csv", "id,qty\n1,5\n")

    with pytest.raises(ingate.UsageError, match=rf"contract\.yaml:{line}:.*{hint}"):
        ingate.load(contract=write("contract.yaml", CONTRACT.replace(right, wrong)))


@pytest.mark.parametrize(
    "schema",
    [DDL, SPARK_JSON, "@schema.ddl", "@schema.json", StructType()],
    ids=["ddl", "json", "ddl file", "json file", "StructType"],
)
def test_every_form_of_a_schema_means_the_same(schema):
    write("schema.ddl", DDL)
    write("schema.json", SPARK_JSON)

    load_text("id,price\n1,2.5\n,3.5\n2,1000.5\n", schema)

    assert [(number, str(price)) for number, price in clean()] == [(1, "2.50")]
    assert column("reason", QUARANTINE) == ["null", "type"]


def test_python_values_serve_as_options():
    options = {"header": False, "nullValues": ["NA", "a,b"], "maxRecordBytes": 100}

    load(write("in.csv", '1,"a,b",NA\n'), SCHEMA, options=options)

    assert clean() == [(1, None, None)]
