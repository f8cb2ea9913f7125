"""Finds out how a feed of JSON events has drifted from its contract.

python examples/drift.py events lake
"""

import json
import sys
from pathlib import Path

from ingate.sql import SparkSession
from ingate.sql import functions as F
from ingate.sql.types import DoubleType, LongType, StringType, StructType

CONTRACT = (
    StructType()
    .add("id", LongType())
    .add("user", StringType())
    .add("amount", DoubleType())
    .add("country", StringType())
)


def write_feed(folder: Path) -> None:
    """Two days of 100 events. The second has a new field, amounts as text and cut lines."""
    folder.mkdir(parents=True, exist_ok=True)
    for day in (1, 2):
        lines = []
        for number in range(100):
            event = {"id": day * 100 + number, "user": f"u{number % 7}", "amount": number / 4}
            if day == 2:
                event["channel"] = "app"
                if number % 20 == 0:
                    event["amount"] = f"{number} EUR"
            cut = number % 50 == 49 if day == 2 else number == 10
            lines.append(json.dumps(event)[: 12 if cut else None] + "\n")
        (folder / f"day{day}.json").write_text("".join(lines))


def keep_raw_lines(spark: SparkSession, events: str, lake: str) -> None:
    """Each line stays beside what could be made of it, to be parsed again once that is fixed."""
    lines = spark.read.text(events)
    parsed = lines.select(F.from_json("value", CONTRACT).alias("data"), F.col("value").alias("raw"))
    table = parsed.select("data.*", "raw")
    print(f"lines: {table.count()}")
    table.filter("amount IS NULL").select("id", "raw").orderBy("raw").show(truncate=False)


def group_bad_records(spark: SparkSession, events: str, lake: str) -> None:
    """badRecordsPath sets bad records aside as JSON, which can be queried like any other."""
    good = spark.read.schema(CONTRACT).option("badRecordsPath", f"{lake}/bad").json(events)
    print(f"good: {good.count()}")
    bad = spark.read.json(f"{lake}/bad")
    bad.groupBy("reason").count().orderBy("reason").show(truncate=80)
    file = F.substring_index("path", "/", -1).alias("file")
    bad.groupBy(file).count().orderBy("file").show()


def compare_fields(spark: SparkSession, events: str, lake: str) -> None:
    """Inference sees every field that the feed has now."""
    found = set(spark.read.json(events).schema.fieldNames()) - {"_corrupt_record"}
    agreed = set(CONTRACT.fieldNames())
    print(f"new fields: {sorted(found - agreed)}")
    print(f"missing fields: {sorted(agreed - found)}")


if __name__ == "__main__":
    write_feed(Path(sys.argv[1]))
    with SparkSession.builder.appName("drift").getOrCreate() as session:
        for step in (keep_raw_lines, group_bad_records, compare_fields):
            step(session, *sys.argv[1:])
