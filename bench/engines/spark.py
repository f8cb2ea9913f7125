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
def _read(job: Job) -> Iterator[Callable[[], object]]:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    from pyspark.sql import SparkSession

    with SparkSession.builder.master("local[*]").config(map=_SETTINGS).getOrCreate() as spark:
        reader = spark.read.format(job.task.split()[1]).options(
            header=True,
            escape='"',
            multiLine=job.multi_line,
            mode="DROPMALFORMED",
        )
        if job.infers:
            yield lambda: reader.load(job.source, inferSchema=True).schema
        else:
            reader = reader.schema(job.ddl)
            yield lambda: reader.load(job.source).write.parquet(job.table, compression="snappy")


ENGINE = Engine(
    "Spark",
    "pyspark",
    {
        task: {"DROPMALFORMED": Setup(_read, EVERY_FAULT)}
        for task in ("load csv", "load json", "infer csv", "infer json")
    },
)
