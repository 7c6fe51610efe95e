"""`arcwise query`."""

from argparse import Namespace
from functools import partial

from arcwise.display import data_formats
from arcwise.query.concordance import CONTEXT
from arcwise.query.frequencies import Frequencies, tally_hits
from arcwise.query.hits import Query
from arcwise.query.output import FORMATS, Style
from arcwise.query.sampling import Lottery
from arcwise.query.search import Search, Totals
from arcwise.shell.reading import (
    chosen_format,
    definitions,
    open_corpus,
    read_through,
    report_skipped,
)
from arcwise.shell.terminal import Output, output_to, tell
from arcwise.treebank import limits
from arcwise.treebank.errors import ArcwiseError


def run(options: Namespace) -> int:
    kind = chosen_format(options, FORMATS)
    if options.by and kind in ("conllu", "tree", "svg", "tikz"):
        raise ArcwiseError(f"--by gives a table, which cannot be {kind}")
    if options.show and kind == "conllu":
        raise ArcwiseError("CoNLL-U output is whole sentences, with no place for --show")
    corpus = open_corpus(options)
    query = Query(
        options.formula,
        corpus.attributes,
        definitions(options, corpus),
        empty_nodes=options.empty_nodes,
    )
    keys = query.keys(*(options.by or options.show or ()))
    limit = None if options.by else options.limit
    lists = not (options.count or options.by)
    if lists and kind in ("html", "svg") and limit is None and options.sample is None:
        limit = limits.DIAGRAMS
    lottery = None
    if options.sample is not None:
        lottery = Lottery(
            options.sample if limit is None else min(limit, options.sample), options.seed
        )

    with output_to(
        options.output, [*corpus.paths, *query.word_lists, *(options.rules or [])]
    ) as output:
        context = CONTEXT if options.context is None else options.context
        style = Style(kind, keys, context, options.enhanced, output.colour, options.output or "")
        render = style.render if lists else partial(tally_hits, keys=keys) if options.by else len
        search = Search(query, keys, render, limit, lottery)
        totals = Totals(search)
        results = totals.results(
            read_through(corpus, search.in_shard, bar=not (lists and output.is_terminal))
        )
        if options.count:
            output.lines([str(sum(results))])
        elif options.by:
            _write_frequencies(
                Frequencies([key.label for key in keys], results), kind, options, output
            )
        else:
            output.data(
                style.joined(results, options.formula, totals.summary),
                safe=kind in ("text", "tree"),
            )
            if limit != options.limit and totals.shown == limit:
                tell(f"only the first {limit:,} matches are drawn; --limit sets another number")

    totals.report(tell)
    report_skipped(corpus)
    return 0


def _write_frequencies(
    frequencies: Frequencies, kind: str, options: Namespace, output: Output
) -> None:
    if kind == "text":
        output.lines(frequencies.lines(options.limit, output.colour))
    elif kind == "html":
        output.lines([frequencies.to_html(options.formula, options.limit)])
    else:
        output.data(
            data_formats.joined_tables(
                [data_formats.table(frequencies.to_frame()[: options.limit], kind)], kind
            )
        )
