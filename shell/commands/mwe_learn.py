"""`arcwise mwe learn`."""

from argparse import Namespace

from arcwise.mwe.learning import MIN_PRECISION, LexiconLearner
from arcwise.shell.reading import (
    definitions,
    held_corpus,
    read_through,
    report_skipped,
)
from arcwise.shell.terminal import output_to, tell
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import format_suffix


def run(options: Namespace) -> int:
    if format_suffix(options.output or "") not in ("", ".tsv", ".csv", ".txt"):
        raise ArcwiseError(f"{options.output}: a lexicon is written as .tsv or .csv")
    corpus = held_corpus(options)
    precision = MIN_PRECISION if options.min_precision is None else options.min_precision
    learner = LexiconLearner(precision, not options.no_slots, definitions(options, corpus))
    with output_to(options.output, [*corpus.paths, *(options.rules or [])]) as output:
        shards = list(read_through(corpus, lambda shard: shard))
        lexicon = learner.learn(shards)
        scores = None if options.folds is None else learner.cross_validate(shards, options.folds)
        output.data([lexicon.to_bytes(options.output or "")])
    tell(f"learned {len(lexicon):,} {'entry' if len(lexicon) == 1 else 'entries'}")
    if scores:
        whole, token = scores.overall
        tell(
            f"{options.folds}-fold cross-validation: expression F {whole.f1:.2f} "
            f"(precision {whole.precision:.2f}, recall {whole.recall:.2f}), token F {token.f1:.2f}"
        )
    report_skipped(corpus)
    return 0
