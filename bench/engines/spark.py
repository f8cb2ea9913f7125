"""Spark, in local mode, drops bad records without keeping them.

It reads a multi-line file on one core. Tried and no faster: given date and timestamp formats.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bench.engines import frames
from bench.job import EVERY_FAULT, Engine, Job, Setup

_SETTINGS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.memory": "4g",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


@contextmanager
def _run(job: Job) -> Iterator[Callable[[], object]]:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    from pyspark.sql import SparkSession, functions

    with SparkSession.builder.master("local[*]").config(map=_SETTINGS).getOrCreate() as spark:
        if job.action == "infer":
            yield lambda: frames.read(spark, job).load(job.source, inferSchema=True).schema
        elif job.action == "etl":
            frames.minimal_etl(spark, functions, job)  # Warms the JVM.
            yield lambda: frames.minimal_etl(spark, functions, job)
        else:
            yield lambda: frames.good_rows(spark, job).write.parquet(job.table)


ENGINE = Engine(
    "Spark",
    "pyspark",
    {
        task: {"dropping": Setup(_run, EVERY_FAULT)}
        for task in ("load csv", "load json", "infer csv", "infer json", "etl csv")
    },
)
