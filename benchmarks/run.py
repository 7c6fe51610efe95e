"""Times arcwise beside its peers in one run, and checks that their answers agree.

    python benchmarks/run.py CORPUS... [--only SUITE]

Needs Python 3.12 or later, and `pip install -e ".[bench]"`.
"""

import argparse
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

from harness import Bench

SUITES = ("query_command", "query_loaded", "shell_latency", "check_command", "repair_command")
ON_REQUEST = (
    "parsing",
    "udpipe",
    "probabilities",
    "learning",
    "expressions",
    "sud",
    "grew_requests",
    "wide",
    "growth",
    "extremes",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="CoNLL-U files")
    parser.add_argument("--only", action="append", choices=SUITES + ON_REQUEST)
    parser.add_argument("--words", type=int, default=2_000_000, help="repeat it to this size")
    parser.add_argument("--runs", type=int, default=7, help="of each command; the median counts")
    options = parser.parse_args()
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ARCWISE_CACHE_DIR"] = os.path.join(folder, "cache")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        bench = Bench(options.corpus, Path(folder), options.words, options.runs)
        for suite in options.only or SUITES:
            print(f"\n## {suite}\n")
            import_module(suite).run(bench)


if __name__ == "__main__":
    main()
