"""`arcwise learn`."""

from argparse import Namespace

from arcwise.models.rule_learning.validation import learn
from arcwise.shell.learning import shards_of, words_of
from arcwise.shell.reading import held_corpus
from arcwise.shell.terminal import output_to, progress, tell


def run(options: Namespace) -> int:
    gold = held_corpus(options, options.gold)
    parsed = held_corpus(options, options.parsed)
    with output_to(options.output, [*gold.paths, *parsed.paths]) as output:
        words = words_of(gold)
        shards = shards_of(parsed)
        with progress("learning") as advance:
            learned = learn(words, shards, options.folds, advance)
        output.data([str(learned).encode()])
    for line in learned.summary:
        tell(line)
    return 0
