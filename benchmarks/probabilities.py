"""How true a parser's probabilities and expected counts are, and how fast they come.

The parser is trained on the first file of the corpus, and asked about the last.
"""

from pathlib import Path

import numpy as np
from harness import heading, row, words_in
from parsing import arcwise as command
from parsing import seconds_of, tagged

import arcwise

BINS = 10


def formulas():
    """Each with the number of arcs that it reads."""
    lines = Path(__file__).with_name("probability_formulas.txt").read_text().splitlines()
    return [(int(line[0]), line[2:]) for line in lines if line[:1].isdigit()]


def calibration_error(probabilities, truths):
    """The gap between probability and truth in each tenth of the scale, weighed by its cases."""
    probabilities = np.array(probabilities)
    bins = np.minimum((probabilities * BINS).astype(int), BINS - 1)
    return np.abs(np.bincount(bins, probabilities - np.array(truths))).sum() / len(bins)


def places(frame):
    return list(zip(frame["sent_id"], frame["word"], strict=True))


def calibration(gold, words, model):
    heading("Probability of", "Cases", "Calibration error")
    for size in (1, 2, 3):
        probabilities, truths = [], []
        for formula in (formula for arcs, formula in formulas() if arcs == size):
            possible = arcwise.probabilities(words, formula, model)
            matches = set(places(gold.query(formula).to_frame()))
            probabilities += possible["probability"].to_list()
            truths += [place in matches for place in places(possible)]
        error = calibration_error(probabilities, truths)
        row(f"A formula of {size} arc{'s' * (size > 1)}", f"{len(truths):,}", f"{error:.3f}")

    parsed = arcwise.parse(words, model, confidence=True)
    ours = parsed.query("*").to_frame("head", "deprel", "misc.ArcConfidence")
    right = gold.query("*").to_frame("head", "deprel")
    truths = (ours["head"] == right["head"]) & (ours["deprel"] == right["deprel"])
    error = calibration_error(ours["misc.ArcConfidence"].cast(float), truths)
    row("`ArcConfidence`", f"{len(truths):,}", f"{error:.3f}")


def counts(gold, words, model):
    first, *others = texts = [formula for _, formula in formulas()]
    table = arcwise.expected_counts(words, first, model, beside=others).to_frame()
    parsed = arcwise.parse(words, model)
    right = np.array([len(gold.query(text)) for text in texts])
    counted = {
        "The best parse": np.array([len(parsed.query(text)) for text in texts]),
        "Expected": table["count"].to_numpy(),
    }
    heading(f"Counts of {len(texts)} formulas", "Missed in all", "Missed on average")
    for name, found in counted.items():
        misses = np.abs(found - right)
        row(name, f"{misses.sum():,.0f}", f"{(misses / np.maximum(right, 1)).mean():.1%}")
    is_held = (table["count_low"].to_numpy() <= right) & (right <= table["count_high"].to_numpy())
    print(f"\n{is_held.sum()} of the intervals hold the gold count.\n")


def run(bench):
    model = bench.folder / "parser.json"
    command("parse", "train", bench.paths[0], "-o", model)
    words = tagged(bench.paths[-1], bench.folder)
    loaded = arcwise.load(bench.paths[-1]), arcwise.load(words), arcwise.Parser.load(model)
    calibration(*loaded)
    print()
    counts(*loaded)

    large = tagged(bench.corpus(100_000), bench.folder)
    heading("Command", "Words a second, one core")
    for arguments in (
        ["query", "VERB & <obj> o:*", large],
        ["query", "VERB & <obj> o:*", large, "--by", "o.upos"],
        ["parse", "apply", large, "--confidence"],
        ["parse", "apply", large, "--rules", "ud"],
    ):
        seconds = seconds_of(*arguments, "--model", model, "--jobs", 1)
        shown = " ".join(str(argument) for argument in arguments if argument is not large)
        row(f"`{shown}`", f"{words_in(large) / seconds:,.0f}")
