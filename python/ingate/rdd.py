"""RDDs are not supported. The name can be imported, and raises when it is used."""

from ingate._unsupported import StandIn

RDD = StandIn("RDD")
