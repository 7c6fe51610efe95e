"""`arcwise mwe rank`."""

from argparse import Namespace
from functools import partial

from arcwise.display import data_formats
from arcwise.display.text import table
from arcwise.logic.language.ruleset import Rules
from arcwise.mwe.ranking import pattern, ranked, tally_ways, word_keys
from arcwise.mwe.sheet import sheet_bytes
from arcwise.query.search import Search, Totals
from arcwise.shell.reading import chosen_format, open_corpus, read_through, report_skipped
from arcwise.shell.terminal import output_to, tell


def run(options: Namespace) -> int:
    kind = chosen_format(options, data_formats.TABLES)
    corpus = open_corpus(options)
    rules = Rules(*(options.rules or []))
    rules.require(corpus.attributes)
    query = pattern(options.formula, corpus.attributes, rules)
    keys = word_keys(query, options.by)
    search = Search(query, keys, partial(tally_ways, keys=keys))
    totals = Totals(search)
    inputs = [*corpus.paths, *query.word_lists, *(options.rules or [])]
    with output_to(options.output, inputs) as output:
        tallies = totals.results(read_through(corpus, search.in_shard))
        frame = ranked(tallies, len(keys), options.sort, options.min_count)[: options.limit]
        if kind == "text":
            rows = (
                [words, f"{count:,}", f"{pmi:.2f}", f"{llr:.2f}"]
                for words, count, pmi, llr in frame.iter_rows()
            )
            output.lines(table([frame.columns, *rows], 1, output.colour))
        elif kind == "tsv":  # which is a lexicon
            output.data([sheet_bytes([frame.columns, *frame.iter_rows()])])
        else:
            output.data(data_formats.joined_tables([data_formats.table(frame, kind)], kind))
    # Only a formula that was typed can hold a slip.
    if options.formula and query.text:
        totals.report(tell)
    report_skipped(corpus)
    return 0
