"""Times ingate beside its peers. Tables go to standard output, progress to standard error."""

import argparse
import sys
from pathlib import Path

from bench import report
from bench.engines import ENGINES
from bench.runner import Runner
from bench.workloads import WORKLOADS, generate

_DATA = Path(__file__).resolve().parents[1] / "build" / "bench-data"


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m bench",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    for flag, names in (("--workloads", list(WORKLOADS)), ("--engines", list(ENGINES))):
        parser.add_argument(
            flag, nargs="+", choices=names, default=names, metavar="NAME", help="which to run"
        )
    parser.add_argument(
        "--size",
        type=_positive,
        default=300,
        help="MB a file; `large` and `json-array` have ten times that",
    )
    parser.add_argument("--seed", type=_positive, default=1, help="of the generators")
    parser.add_argument("--repetitions", type=_positive, default=5, help="timed runs an engine")
    return parser.parse_args()


def main() -> int:
    """Fails if ingate does. A peer's failure is a result."""
    arguments = _parse_arguments()
    print(report.preamble(arguments.engines, arguments.repetitions, arguments.seed), flush=True)
    failed = False
    for name in arguments.workloads:
        workload = WORKLOADS[name]
        task = f"{workload.action} {'csv' if workload.suffix == '.csv' else 'json'}"
        engines = [
            each
            for each in arguments.engines
            if task in ENGINES[each].setups and (workload.with_peers or not ENGINES[each].is_peer)
        ]
        if not engines:
            continue
        source, facts = generate(name, arguments.size, arguments.seed, _DATA)
        runner = Runner(task, source, facts, workload.times_start)
        outcomes = runner.compare(engines, arguments.repetitions)
        print(report.section(workload.title, runner, outcomes), flush=True)
        failed |= any(each.failure and not ENGINES[each.engine].is_peer for each in outcomes)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
