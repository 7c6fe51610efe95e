"""`arcwise relabel apply`."""

from argparse import Namespace
from functools import partial

from arcwise.models.labeller import TRUST, Labeller
from arcwise.shell.learning import Changes
from arcwise.shell.reading import open_corpus, read_through, report_skipped
from arcwise.shell.repairing import Run, pieces
from arcwise.shell.terminal import output_to, tell
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.writing.pieces import as_one_stream


def run(options: Namespace) -> int:
    if options.in_place and options.output:
        raise ArcwiseError("--in-place does not go with --output")
    labeller = Labeller.load(options.model)
    changes = Changes()
    corpus = open_corpus(options)
    work = partial(labeller.relabel, trust=TRUST if options.trust is None else options.trust)
    # A lone input may be its own output, since it is replaced only at the end.
    protected = [options.model, *(corpus.paths if len(corpus.paths) > 1 else [])]
    with output_to(options.output, protected) as output:
        bar = options.in_place or not output.is_terminal
        outcomes = changes.watching(read_through(corpus, work, bar=bar))
        if options.in_place:
            writing = Run(corpus, [])
            writing.changed_files = changes.files
            writing.in_place(outcomes)
        else:
            output.data(as_one_stream(pieces(outcomes)))
    tell(str(changes))
    report_skipped(corpus)
    return 0
