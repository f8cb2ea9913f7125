"""Reads orders against a schema, tidies them, and writes a Parquet table with a folder a day.

python examples/partner_orders.py orders.csv
python examples/minimal_etl.py orders.csv lake
"""

import shutil
import sys
from pathlib import Path

from ingate.sql import DataFrame, SparkSession
from ingate.sql import functions as F
from ingate.sql.types import (
    DecimalType,
    IntegerType,
    StringType,
    StructField,
    StructType,
    TimestampType,
)

SCHEMA = StructType(
    [
        StructField("order_id", StringType()),
        StructField("customer_id", StringType()),
        StructField("product", StringType()),
        StructField("qty", IntegerType()),
        StructField("unit_price", DecimalType(10, 2)),
        StructField("country", StringType()),
        StructField("order_ts", TimestampType()),
        StructField("_corrupt_record", StringType()),
    ]
)


def tidy(orders: DataFrame) -> DataFrame:
    qty = F.col("qty")
    discount = F.when(qty >= 10, F.expr("0.05")).otherwise(0)
    return (
        orders.filter(F.col("_corrupt_record").isNull())
        .drop("_corrupt_record")
        .withColumn("qty", F.when(qty.isNull(), 1).otherwise(qty))
        .withColumn("net_amount", F.round(qty * F.col("unit_price") * (1 - discount), 2))
        .withColumn("order_date", F.to_date("order_ts"))
    )


def load(spark: SparkSession, orders: str, lake: str) -> None:
    """Without enforceSchema, a header that does not fit the schema is an error."""
    source = spark.read.csv(orders, SCHEMA, header=True, escape='"', enforceSchema=False)
    good = tidy(source).cache()
    good.explain("formatted")
    print(f"good: {good.count()} rows")
    good.write.mode("overwrite").partitionBy("order_date").parquet(f"{lake}/orders")
    good.unpersist()


def read_back(spark: SparkSession, orders: str, lake: str) -> None:
    """The folders' names give the column order_date, and a filter on it skips folders."""
    table = spark.read.parquet(f"{lake}/orders")
    table.printSchema()
    first_days = table.filter(F.col("order_date") < "2025-04-04").groupBy("order_date")
    totals = first_days.agg(F.count("*").alias("orders"), F.sum("net_amount").alias("net_amount"))
    totals.orderBy("order_date").show()


def read_past_damage(spark: SparkSession, orders: str, lake: str) -> None:
    """A file that was cut short would stop the read. With the option, it is a warning."""
    copy = Path(lake, "damaged")
    shutil.copytree(Path(lake, "orders"), copy, dirs_exist_ok=True)
    last = max(copy.rglob("*.parquet"))
    last.with_name("unfinished.parquet").write_bytes(last.read_bytes()[:100])
    table = spark.read.option("ignoreCorruptFiles", True).parquet(str(copy))
    print(f"beside a damaged file: {table.count()} rows")


if __name__ == "__main__":
    with SparkSession.builder.appName("minimal ETL").getOrCreate() as session:
        for step in (load, read_back, read_past_damage):
            step(session, *sys.argv[1:])
