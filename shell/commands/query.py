"""`arcwise query`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from arcwise.logic.builder import Key
from arcwise.query import exports
from arcwise.query.concordance import CONTEXT, concordance
from arcwise.query.frequencies import Frequencies, tally_hits
from arcwise.query.hits import Hits, Query
from arcwise.query.lottery import Lottery
from arcwise.query.search import Search, Totals
from arcwise.query.tally import Group
from arcwise.shell.reading import (
    chosen_format,
    definitions,
    open_corpus,
    read_through,
    report_skipped,
)
from arcwise.shell.terminal import Output, output_to, tell
from arcwise.treebank.errors import ArcwiseError


def run(options: Namespace) -> int:
    kind = chosen_format(options, (*exports.TABLES, "conllu"))
    if kind == "conllu" and (options.by or options.show):
        raise ArcwiseError("CoNLL-U output is whole sentences; it takes neither --by nor --show")
    corpus = open_corpus(options)
    query = Query(
        options.formula,
        corpus.attributes,
        definitions(options, corpus),
        empty_nodes=options.empty_nodes,
    )
    keys = query.keys(*(options.by or options.show or ()))
    limit = None if options.by else options.limit

    with output_to(
        options.output, [*corpus.paths, *query.word_lists, *(options.rules or [])]
    ) as output:
        search = Search(
            query,
            keys,
            _renderer(options, kind, keys, output.colour),
            limit,
            None
            if options.sample is None
            else Lottery(
                options.sample if limit is None else min(limit, options.sample), options.seed
            ),
        )
        totals = Totals(search)
        streams = output.is_terminal and not (options.count or options.by)
        results = totals.results(read_through(corpus, search.in_shard, bar=not streams))
        if options.count:
            output.lines([str(sum(results))])
        elif options.by:
            _write_frequencies(results, keys, kind, options.limit, output)
        elif kind == "conllu":
            output.data(exports.joined_sentences(results, options.output or ""))
        elif kind in exports.TABLES:
            output.data(exports.joined_tables(results, kind))
        else:
            for lines in results:
                output.lines(lines)
            output.lines([totals.summary()])

    for warning in totals.warnings():
        tell(warning, "warning")
    report_skipped(corpus)
    return 0


def _renderer(
    options: Namespace, kind: str, keys: list[Key], colour: bool
) -> Callable[[Hits], Any]:
    if options.count:
        return len
    if options.by:
        return partial(tally_hits, keys=keys)
    if kind == "conllu":
        return exports.sentences
    if kind in exports.TABLES:
        return partial(exports.match_table, show=keys, kind=kind)
    context = CONTEXT if options.context is None else options.context
    return partial(concordance, show=keys, context=context, colour=colour)


def _write_frequencies(
    tallies: Iterable[Counter[Group]], keys: list[Key], kind: str, limit: int | None, output: Output
) -> None:
    frequencies = Frequencies([key.label for key in keys], tallies)
    if kind == "text":
        output.lines(frequencies.lines(limit, output.colour))
    else:
        output.data(
            exports.joined_tables([exports.table(frequencies.to_frame()[:limit], kind)], kind)
        )
