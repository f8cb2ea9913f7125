"""The `ingate` script. The program itself lies in the package, where it finds pyarrow's Arrow."""

import os
import signal
import sys

from ingate import _native


def main() -> None:
    # Python ignores SIGPIPE, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(_native.__file__), "bin", "ingate")
    os.execv(program, ["ingate", *sys.argv[1:]])
