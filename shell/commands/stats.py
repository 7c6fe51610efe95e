"""`arcwise stats`."""

from argparse import Namespace
from functools import partial

from arcwise.display.text import json_text
from arcwise.query.hits import Query
from arcwise.query.search import Search, Totals
from arcwise.query.stats import Stats, tallies
from arcwise.shell.reading import (
    chosen_format,
    definitions,
    open_corpus,
    read_through,
    report_skipped,
)
from arcwise.shell.terminal import output_to, tell


def run(options: Namespace) -> int:
    kind = chosen_format(options, ["json", "html"])
    corpus = open_corpus(options)
    query = Query(options.where or "*", corpus.attributes, definitions(options, corpus))
    keys = query.keys(*options.by or ())
    search = Search(query, keys, partial(tallies, keys=keys))
    totals = Totals(search)
    with output_to(
        options.output, [*corpus.paths, *query.word_lists, *(options.rules or [])]
    ) as output:
        stats = Stats(
            [key.label for key in keys], totals.results(read_through(corpus, search.in_shard))
        )
        if kind == "json":
            output.lines([json_text(stats.groups if keys else stats.groups["all"])])
        else:
            output.lines(
                [stats.to_html(" ".join(options.paths))]
                if kind == "html"
                else stats.lines(output.colour)
            )
    totals.report(tell)
    report_skipped(corpus)
    return 0
