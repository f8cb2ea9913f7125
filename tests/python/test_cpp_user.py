"""The C++ library, as the installed package offers it."""

import subprocess
from pathlib import Path

from harness import column, orders, rejects, write

import ingate


def test_a_cmake_project_finds_the_library_and_loads_and_queries_a_file():
    project = Path(__file__).with_name("cpp_user")
    config = Path(ingate.__file__).parent / "cmake" / "ingate"
    subprocess.run(["cmake", "-S", project, "-B", "build", f"-Dingate_DIR={config}"], check=True)
    subprocess.run(["cmake", "--build", "build"], check=True)
    write("in.csv", orders([1, 2, 3], bad=[2]))

    assert subprocess.check_output(["build/load_orders"]) == (
        b"2 clean, 1 quarantined\n+-----+\n|twice|\n+-----+\n|    6|\n+-----+\n"
    )
    assert (column("id"), rejects("line")) == ([1, 3], [(3,)])
