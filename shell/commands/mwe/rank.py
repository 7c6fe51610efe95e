"""`arcwise mwe rank`."""

from typing import TYPE_CHECKING

from arcwise.display.formats import TABLES, TEXT
from arcwise.display.tables import Table
from arcwise.shell.arguments import (
    Options,
    Parser,
    add_format,
    add_output,
    add_paths,
    add_reading,
    add_rules,
    whole_number,
)
from arcwise.shell.opening import chosen_format, open_project, streaming_execution
from arcwise.shell.terminal import Output, output_to, tell_all
from arcwise.treebank import defaults

if TYPE_CHECKING:
    import polars as pl

_FORMATS = (TEXT, *TABLES)


def declare(parser: Parser) -> None:
    """List candidate expressions by log-likelihood and PMI.

    arcwise mwe rank treebank/ --limit 20
    arcwise mwe rank treebank/ --formula 'v: VERB & <obj> n: NOUN' -o candidates.tsv
    arcwise mwe rank treebank/ --rules irish-mwe --formula light-verb --sort pmi
    """
    add_paths(parser)
    parser.add_argument(
        "-f",
        "--formula",
        help="rank the words that it names, or that the check of this name does "
        "(default: neighbouring words, less punctuation)",
    )
    parser.add_argument(
        "--by",
        default=defaults.RANKING_ATTRIBUTE,
        metavar="ATTRIBUTE",
        help="what stands for a word (default: %(default)s)",
    )
    parser.add_argument(
        "--sort",
        choices=defaults.RANKING_MEASURES,
        default=defaults.RANKING_MEASURE,
        help="default: %(default)s",
    )
    parser.add_argument(
        "--min-count",
        type=whole_number,
        default=defaults.RANKING_MIN_COUNT,
        metavar="N",
        help="list only what occurs this often (default: %(default)s)",
    )
    parser.add_argument(
        "--against",
        choices=defaults.RANKING_BACKGROUNDS,
        default=defaults.RANKING_BACKGROUND,
        help="score the words that a formula asks for against all words in the same pattern, "
        "or only against each other (default: %(default)s)",
    )
    parser.add_argument("--limit", type=whole_number, metavar="N", help="list only the best N")
    add_format(parser, _FORMATS)
    add_rules(parser, "make its definitions and checks available")
    add_output(parser)
    add_reading(parser)


def run(options: Options) -> int:
    from arcwise.workflows import rank_expressions

    format = chosen_format(options, _FORMATS)
    project = open_project(options)
    execution = streaming_execution(options, project)
    with output_to(project, options.output) as output:
        result = rank_expressions(
            project,
            options.formula,
            by=options.by,
            sort=options.sort,
            min_count=options.min_count,
            against=options.against,
            execution=execution,
        )
        _write(result.value[: options.limit], format, output)
    tell_all(result.diagnostics)
    return 0


def _write(ranking: "pl.DataFrame", format: str, output: Output) -> None:
    from arcwise.display.data_formats import encode_frame
    from arcwise.mwe.sheet import sheet_bytes

    if format == TEXT:
        rows = [
            [words, f"{count:,}", f"{pmi:.2f}", f"{llr:.2f}"]
            for words, count, pmi, llr in ranking.iter_rows()
        ]
        output.lines(Table([ranking.columns, *rows]).lines(output.colour))
    elif format == "tsv":
        # Written as a lexicon is, so that `mwe tag` can read it.
        output.data([sheet_bytes([ranking.columns, *ranking.iter_rows()])])
    else:
        output.data(encode_frame(ranking, format))
