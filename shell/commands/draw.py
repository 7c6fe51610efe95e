"""`arcwise draw`."""

from argparse import Namespace
from functools import partial

from arcwise.display.drawings.cards import drawn
from arcwise.query.drawings import cards
from arcwise.query.explain import locate, only_located
from arcwise.query.hits import Query
from arcwise.query.output import DRAWINGS
from arcwise.shell.reading import chosen_format, open_corpus, read_through
from arcwise.shell.terminal import output_to


def run(options: Namespace) -> int:
    kind = chosen_format(options, DRAWINGS).replace("text", "tree")
    corpus = open_corpus(options)
    at = only_located(
        read_through(corpus, partial(locate, Query("*"), options.at, needs_word=False)), options.at
    )
    marked = at.sent_ids.texts() != [options.at]
    with output_to(options.output, corpus.paths) as output:
        output.lines(
            drawn(cards(at, (), options.enhanced, marked), kind, output.colour, options.at)
        )
    return 0
