"""The engines. Each imports its library only when a session starts, in a process of its own."""

from bench.engines import chdb, duckdb, ingate, polars, pyarrow, spark

ENGINES = {
    "ingate": ingate.FUNCTION,
    "ingate-command": ingate.COMMAND,
    "ingate-frame": ingate.FRAME,
    "duckdb": duckdb.ENGINE,
    "polars": polars.ENGINE,
    "pyarrow": pyarrow.ENGINE,
    "chdb": chdb.ENGINE,
    "spark": spark.ENGINE,
}
