"""`parse`, trained on the first file of the corpus and scored on the last."""

import json

from harness import finished, heading, row, timed, tool, words_in


def arcwise(*arguments):
    return finished([tool("arcwise"), *map(str, arguments), "--no-cache"])


def seconds_of(*arguments):
    return timed(lambda: arcwise(*arguments))[0]


def run(bench):
    train, test = bench.paths[0], bench.paths[-1]
    model, parsed = bench.folder / "parser.json", bench.folder / "parsed.conllu"
    large = bench.corpus(250_000)
    print(f"{words_in(train):,} words of training, one run each, no cache.\n")
    heading("Method", "LAS", "Training", "Model", "One core, words a second", "All cores")
    for method in ("stacked", "mst"):
        seconds = seconds_of("parse", "train", train, "--method", method, "-o", model)
        apply = ["parse", "apply", "--model", model, "--trust", 0, "-o", parsed]
        arcwise(*apply, test)
        scores = json.loads(arcwise("score", test, parsed, "--format", "json").stdout)
        one_core = seconds_of(*apply, large, "--jobs", 1)
        all_cores = seconds_of(*apply, large)
        row(
            f"`{method}`",
            f"{scores['LAS']:.2f}",
            f"{seconds:.0f} s",
            f"{model.stat().st_size / 1e6:.0f} MB",
            f"{words_in(large) / one_core:,.0f}",
            f"{words_in(large) / all_cores:,.0f}",
        )
