"""Windows are not supported. The names can be imported, and raise when they are used."""

from ingate._unsupported import StandIn

Window = StandIn("Window")
WindowSpec = StandIn("WindowSpec")
