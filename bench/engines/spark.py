"""Spark, in local mode, drops bad records without keeping them.

It reads a multi-line file on one core. Tried and no faster: given date and timestamp formats.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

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
def _convert(job: Job) -> Iterator[Callable[[], object]]:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    from pyspark.sql import SparkSession

    with SparkSession.builder.master("local[*]").config(map=_SETTINGS).getOrCreate() as spark:
        reader = spark.read.schema(job.ddl).options(
            header=True,
            escape='"',
            multiLine=job.multi_line,
            mode="DROPMALFORMED",
        )
        yield lambda: reader.csv(job.source).write.parquet(job.table, compression="snappy")


ENGINE = Engine("Spark", "pyspark", {"DROPMALFORMED": Setup(_convert, EVERY_FAULT)})
