"""Reads a partner's dirty order file in Spark's three modes, and splits it into good and bad.

python examples/partner_orders.py orders.csv
python examples/three_modes.py orders.csv lake
"""

import sys

from ingate.errors import PySparkException
from ingate.sql import DataFrameReader, SparkSession
from ingate.sql import functions as F

SCHEMA = """order_id STRING, customer_id STRING, product STRING, qty INT,
    unit_price DECIMAL(10,2), country STRING, order_ts TIMESTAMP"""
PRUNING = "spark.sql.csv.parser.columnPruning.enabled"


def reader(spark: SparkSession, mode: str) -> DataFrameReader:
    # The escape is ingate's default. Spark needs it to read 27"" as 27".
    return spark.read.options(header=True, escape='"', mode=mode)


def infer(spark: SparkSession, orders: str, lake: str) -> None:
    """A few bad values make a whole column text."""
    types = dict(reader(spark, "PERMISSIVE").csv(orders, inferSchema=True).dtypes)
    print(f"inferred: qty {types['qty']}, order_ts {types['order_ts']}")


def count_fields(spark: SparkSession, orders: str, lake: str) -> None:
    """A first look, which counts quoted commas too. A line that is not UTF-8 is null."""
    lines = spark.read.option("mode", "PERMISSIVE").text(orders)
    widths = lines.groupBy(F.size(F.split("value", ",")).alias("fields"))
    widths.count().orderBy("fields").show()


def permissive(spark: SparkSession, orders: str, lake: str) -> None:
    """Every record is kept, and a bad one also as text. Then each goes to one of two tables."""
    records = (
        reader(spark, "PERMISSIVE")
        .option("columnNameOfCorruptRecord", "_raw")
        .schema(f"{SCHEMA}, _raw STRING")
        .csv(orders)
    )
    reason = F.when(F.col("_raw").isNotNull(), "parse").when(
        F.col("qty").isNull() | (F.col("qty") < 1), "qty"
    )
    judged = records.withColumn("reason", reason).cache()
    print(f"PERMISSIVE: {judged.count()} rows")

    clean = judged.filter("reason IS NULL").drop("_raw", "reason")
    clean.write.mode("overwrite").parquet(f"{lake}/clean")
    judged.filter("reason IS NOT NULL").write.mode("overwrite").parquet(f"{lake}/quarantine")
    judged.unpersist()

    print(f"clean: {spark.read.parquet(f'{lake}/clean').count()} rows")
    spark.read.parquet(f"{lake}/quarantine").groupBy("reason").count().orderBy("reason").show()


def drop_malformed(spark: SparkSession, orders: str, lake: str) -> None:
    """Bad records are left out. With Spark's column pruning, count() does not see them."""
    kept = reader(spark, "DROPMALFORMED").csv(orders, SCHEMA)
    kept.write.mode("overwrite").parquet(f"{lake}/kept")
    print(f"DROPMALFORMED: {spark.read.parquet(f'{lake}/kept').count()} rows written")
    print(f"DROPMALFORMED: {kept.count()} rows counted")

    spark.conf.set(PRUNING, True)
    pruned = reader(spark, "DROPMALFORMED").csv(orders, SCHEMA)
    print(f"DROPMALFORMED with column pruning: {pruned.count()} rows counted")
    spark.conf.unset(PRUNING)


def fail_fast(spark: SparkSession, orders: str, lake: str) -> None:
    """The first bad record stops the write, which leaves nothing."""
    try:
        reader(spark, "FAILFAST").csv(orders, SCHEMA).write.parquet(f"{lake}/strict")
    except PySparkException as error:
        print(f"FAILFAST: {error}")


if __name__ == "__main__":
    with SparkSession.builder.appName("three modes").getOrCreate() as session:
        for step in (infer, count_fields, permissive, drop_malformed, fail_fast):
            step(session, *sys.argv[1:])
