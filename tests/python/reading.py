"""What the tests of the DataFrame's reader share."""

from harness import SCHEMA, write

CORRUPT = ", _corrupt_record STRING"
PRUNING = "spark.sql.csv.parser.columnPruning.enabled"


def read(spark, name, content, schema=SCHEMA, **options):
    """Writes the file and reads it, in the format that its name ends in."""
    reader = spark.read.format(name.rpartition(".")[2]).options(**options)
    return (reader.schema(schema) if schema else reader).load(write(name, content))


def tuples(frame):
    return [tuple(row) for row in frame.collect()]
