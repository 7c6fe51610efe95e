"""`check` with the pack `ud`, against the UD validator."""

import json
import re

from harness import agree, heading, row, tool, words_in


def run(bench):
    heading("Words", "Findings", "udvalidate", "arcwise, no cache", "Ratio")
    for corpus in (bench.corpus(), bench.corpus(25_000)):
        (theirs, ours), (validator, report) = bench.race(
            [tool("udvalidate"), "--lang", "ud", "--level", "3", "--max-err", "0", corpus],
            [tool("arcwise"), "check", corpus, "--rules", "ud", "--no-cache", "--format", "json"],
            runs=min(3, bench.runs),
            statuses=(0, 1),
        )
        found = re.findall(
            r"(?m)^\[Line (\d+).*?\]: \[L\d \w+ ([\w-]+)\]", validator.stderr.decode()
        )
        agree("ud", set(found), {(str(f["line"]), f["rule"]) for f in json.loads(report.stdout)})
        row(
            f"{words_in(corpus):,}",
            len(set(found)),
            f"{theirs:.2f} s",
            f"{ours:.2f} s",
            f"{theirs / ours:.1f}x",
        )
