"""`SparkContext`, as far as programs without RDDs use it."""

from __future__ import annotations

import os
from typing import ClassVar

from ingate import _native
from ingate._unsupported import Partial
from ingate.conf import SparkConf

# The release of Spark whose behaviour ingate follows.
SPARK_VERSION = "4.1.2"


class SparkContext(Partial):
    """The application's name and settings."""

    _LACKING = """accumulator addArchive addFile addJobTag addPyFile applicationId binaryFiles
        binaryRecords broadcast cancelAllJobs cancelJobGroup cancelJobsWithTag clearJobTags
        defaultMinPartitions dump_profiles emptyRDD getCheckpointDir getJobTags getLocalProperty
        getSystemProperty hadoopFile hadoopRDD listArchives listFiles newAPIHadoopFile
        newAPIHadoopRDD parallelize pickleFile range removeJobTag resources runJob sequenceFile
        setCheckpointDir setInterruptOnCancel setLocalProperty setSystemProperty show_profiles
        sparkUser startTime statusTracker textFile union wholeTextFiles _gateway _jsc _jvm"""
    _active: ClassVar[SparkContext | None] = None

    version = SPARK_VERSION
    uiWebUrl: str | None = None

    def __init__(
        self, master: str | None = None, appName: str | None = None, conf: SparkConf | None = None
    ) -> None:
        settings = {"spark.master": "local[*]", "spark.app.name": "ingate"}
        settings |= conf.getAll() if conf is not None else []
        self.master = settings["spark.master"] = master or settings["spark.master"]
        self.appName = settings["spark.app.name"] = appName or settings["spark.app.name"]
        self._conf = SparkConf().setAll(settings.items())
        self._settings = self._new_settings()
        SparkContext._active = self

    def _new_settings(self) -> _native.Session:
        settings = _native.Session()
        for key, value in self._conf.getAll():
            settings.set(key, value)
        return settings

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> SparkContext:
        """Return the running context, or start one."""
        return cls._active or cls(conf=conf)

    @property
    def defaultParallelism(self) -> int:
        """The N of `local[N]`, or else the number of cores."""
        threads = self.master.removeprefix("local[").removesuffix("]")
        return int(threads) if threads.isdecimal() else len(os.sched_getaffinity(0))

    def getConf(self) -> SparkConf:
        """Return a copy of the settings that the context was started with."""
        return SparkConf().setAll(self._conf.getAll())

    def setLogLevel(self, logLevel: str) -> None:
        """Do nothing, as there is no log. Warnings are Python's."""

    def setJobDescription(self, value: str) -> None:
        """Do nothing, as there is no web interface."""

    def setJobGroup(self, groupId: str, description: str, interruptOnCancel: bool = False) -> None:
        """Do nothing, as there is no web interface."""

    def stop(self) -> None:
        """Let the next `getOrCreate` start afresh."""
        if SparkContext._active is self:
            SparkContext._active = None

    def __enter__(self) -> SparkContext:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master} appName={self.appName}>"


def prefers_ntz() -> bool:
    """Whether TIMESTAMP means TIMESTAMP_NTZ in the running session."""
    return SparkContext._active is not None and SparkContext._active._settings.timestamp_ntz
