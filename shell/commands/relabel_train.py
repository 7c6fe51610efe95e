"""`arcwise relabel train`."""

from argparse import Namespace

from arcwise.display.text import counted
from arcwise.models.mira import train
from arcwise.shell.learning import shards_of
from arcwise.shell.reading import held_corpus, report_skipped
from arcwise.shell.terminal import output_to, progress, tell


def run(options: Namespace) -> int:
    corpus = held_corpus(options)
    with output_to(options.output, [*corpus.paths, options.templates or ""]) as output:
        shards = shards_of(corpus)
        with progress("training") as advance:
            labeller = train(
                shards,
                formulas=options.feature or (),
                templates=options.templates,
                epochs=options.epochs,
                progress=advance,
            )
        output.data([labeller.to_bytes()])
    words = sum(shard.graph.word_count for shard in shards)
    tell(f"learned {counted(len(labeller.labels), 'label')} from {counted(words, 'word')}")
    report_skipped(corpus)
    return 0
