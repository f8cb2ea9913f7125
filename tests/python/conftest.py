import importlib
import time

import pytest

pytest.register_assert_rewrite("harness")

SPARK_SETTINGS = {
    "spark.driver.bindAddress": "127.0.0.1",
    # The session is too short for the optimising compiler to pay.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.memory": "2g",
    "spark.log.level": "ERROR",
    "spark.sql.session.timeZone": "UTC",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def local_zone():
    """Sets the process's time zone, in which timestamps are collected. It starts as UTC."""
    with pytest.MonkeyPatch.context() as patch:

        def set_zone(name):
            patch.setenv("TZ", name)
            time.tzset()

        set_zone("UTC")
        yield set_zone
    time.tzset()


@pytest.fixture
def spark(local_zone):
    """A new session of ingate's, in UTC."""
    builder = importlib.import_module("ingate.sql").SparkSession.builder
    with builder.config("spark.sql.session.timeZone", "UTC").getOrCreate() as session:
        yield session


@pytest.fixture(scope="module")
def real_spark(tmp_path_factory):
    """A session of Apache Spark's, in UTC."""
    builder = importlib.import_module("pyspark.sql").SparkSession.builder
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.chdir(tmp_path_factory.mktemp("spark"))
        session = builder.master("local[2]").config(map=SPARK_SETTINGS).getOrCreate()
    with session:
        yield session
