"""Streaming is not supported. The names can be imported, and raise when they are used."""

from typing import Any

from ingate._unsupported import stand_in

_LACKING = """DataStreamReader DataStreamWriter StreamingQuery StreamingQueryListener
    StreamingQueryManager"""


def __getattr__(name: str) -> Any:
    return stand_in(__name__, name, _LACKING)
