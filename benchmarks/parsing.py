"""`parse`, trained on the first file of the corpus and scored on the last."""

import json
import re
from pathlib import Path

from harness import finished, heading, row, timed, tool, words_in

METHODS = ("stacked", "mst", "arc-eager", "swap", "link2", "bayes")
LARGE_WORDS = 250_000


def arcwise(*arguments):
    return finished([tool("arcwise"), *map(str, arguments), "--no-cache"])


def seconds_of(*arguments):
    return timed(lambda: arcwise(*arguments))[0]


def tagged(path, folder):
    """A copy of the file with no HEAD, DEPREL, DEPS or empty nodes."""
    text = re.sub(r"(?m)^\d+\.\d+\t.*\n", "", Path(path).read_text(encoding="utf-8"))
    text = re.sub(r"(?m)^(\d+\t(?:[^\t\n]*\t){5})(?:[^\t\n]*\t){3}", r"\1_\t_\t_\t", text)
    copy = folder / f"tagged-{Path(path).name}"
    copy.write_text(text, encoding="utf-8")
    return copy


def las(gold, parsed):
    return json.loads(arcwise("score", gold, parsed, "--format", "json").stdout)["LAS"]


def run(bench):
    train, test = bench.paths[0], bench.paths[-1]
    model, parsed = bench.folder / "parser.json", bench.folder / "parsed.conllu"
    small = tagged(test, bench.folder)
    large = tagged(bench.corpus(LARGE_WORDS), bench.folder)
    print(f"{words_in(train):,} words of training, one run each, no cache.\n")
    heading("Method", "LAS", "With `--rules ud`", "Training", "Model", "Words a second, one core")
    for method in METHODS:
        seconds = seconds_of("parse", "train", train, "--method", method, "-o", model)
        apply = ["parse", "apply", "--model", model, "-o", parsed]
        scores = []
        for options in ([], ["--rules", "ud"]):
            arcwise(*apply, small, *options)
            scores.append(f"{las(test, parsed):.2f}")
        row(
            f"`{method}`",
            *scores,
            f"{seconds:.0f} s",
            f"{model.stat().st_size / 1e6:.0f} MB",
            f"{words_in(large) / seconds_of(*apply, large, '--jobs', 1):,.0f}",
        )
