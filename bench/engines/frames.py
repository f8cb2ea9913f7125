"""Programs in PySpark's words, which ingate and Spark both run."""

from typing import Any

from bench.job import Job


def read(spark: Any, job: Job) -> Any:
    options = {"header": True, "escape": '"', "multiLine": job.multi_line}
    return spark.read.format(job.format).options(**options if job.format == "csv" else {})


def good_rows(spark: Any, job: Job) -> Any:
    return read(spark, job).schema(job.ddl).load(job.source, mode="DROPMALFORMED")


def _not_corrupt(spark: Any, job: Job) -> Any:
    return (
        read(spark, job)
        .schema(f"{job.ddl}, _corrupt_record STRING")
        .load(job.source, enforceSchema=False)
        .filter("_corrupt_record IS NULL")
        .drop("_corrupt_record")
    )


def filter_and_write(spark: Any, job: Job) -> int:
    _not_corrupt(spark, job).write.parquet(job.table)
    return int(spark.read.parquet(job.table).count())


def minimal_etl(spark: Any, functions: Any, job: Job) -> int:
    """Keeps the good orders, fills nulls, derives a column, writes by date and reads that back."""
    col, when = functions.col, functions.when
    orders = (
        _not_corrupt(spark, job)
        .withColumn("qty", when(col("qty").isNull(), 1).otherwise(col("qty")))
        .withColumn("weight", when(col("weight").isNull(), 0.0).otherwise(col("weight")))
        .withColumn("net_amount", (col("price") * col("qty")).cast("DECIMAL(18,2)"))
        .withColumn("order_date", functions.to_date("order_ts"))
    )
    if job.action == "etl":
        orders.cache()
    orders.write.mode("overwrite").partitionBy("order_date").parquet(job.table)
    orders.unpersist()
    return int(spark.read.parquet(job.table).count())
