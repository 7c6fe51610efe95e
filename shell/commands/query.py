"""`arcwise query`."""

from typing import TYPE_CHECKING, Any

from arcwise.display.formats import MATCH_FORMATS, TABLES, TEXT
from arcwise.shell.arguments import (
    Options,
    Parser,
    add_enhanced,
    add_format,
    add_output,
    add_paths,
    add_reading,
    add_rows,
    add_rules,
    whole_number,
)
from arcwise.shell.commands.grew_options import add_grew, asked_for, show_formula
from arcwise.shell.opening import chosen_format, open_project, streaming_execution
from arcwise.shell.terminal import Output, output_to, tell_all
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    from arcwise.query.frequencies import Frequencies

_FREQUENCY_FORMATS = (TEXT, *TABLES, "html")


def declare(parser: Parser) -> None:
    """Find the words at which a formula holds.

    arcwise query 'VERB & <nsubj> PRON & !<obj>' treebank/
    arcwise query 'VERB & <obj> o:*' treebank/ --by lemma,o.upos
    arcwise query nonprojective treebank/ --sample 20 --seed 1 -o sample.conllu
    """
    parser.add_argument("formula", metavar="FORMULA")
    add_paths(parser)
    summary = parser.add_mutually_exclusive_group()
    summary.add_argument(
        "-c", "--count", action="store_true", help="print only the number of matches"
    )
    summary.add_argument(
        "--by",
        action="append",
        metavar="KEY,...",
        help="count by attributes (lemma, s.Case), captures (form~/.*(..)/) or formulas",
    )
    summary.add_argument(
        "--show", action="append", metavar="KEY,...", help="show these with each match"
    )
    parser.add_argument(
        "--sort",
        action="append",
        default=[],
        metavar="KEY,...",
        help="sort the matches by keys, or by the left or right context; 'KEY desc' descends",
    )
    add_format(parser, MATCH_FORMATS)
    parser.add_argument(
        "--limit", type=whole_number, metavar="N", help="stop after N matches, or N rows of --by"
    )
    parser.add_argument("--sample", type=whole_number, metavar="N", help="take N matches at random")
    parser.add_argument("--seed", type=whole_number, metavar="N", help="make --sample repeatable")
    parser.add_argument(
        "--context",
        type=whole_number,
        metavar="N",
        help="characters shown on either side "
        f"(default: as many as fit the width, or else {defaults.CONTEXT_CHARACTERS})",
    )
    parser.add_argument(
        "--width",
        type=whole_number,
        metavar="N",
        help="fit a concordance to N columns; 0 for whole lines (default: a terminal's own width)",
    )
    parser.add_argument(
        "--all", action="store_true", help="take each way in which the formula holds, not each word"
    )
    parser.add_argument("--empty-nodes", action="store_true", help="let empty nodes match too")
    add_enhanced(parser)
    add_rows(parser)
    add_grew(parser)
    add_rules(parser)
    add_output(parser)
    add_reading(parser)


def run(options: Options) -> int:
    from arcwise.workflows import count, export, frequencies

    if options.show_formula:
        return show_formula(options)
    format = chosen_format(options, MATCH_FORMATS)
    if options.by and format not in _FREQUENCY_FORMATS:
        raise ArcwiseError(f"--by gives a table, which cannot be {format}")
    if (options.sort or options.rows) and (options.count or options.by):
        raise ArcwiseError("--sort and --rows are for a list of matches, not for --count or --by")
    project = open_project(options)
    formula = asked_for(options, project)
    lists_matches = not (options.count or options.by)
    shared: dict[str, Any] = {
        "sample": options.sample,
        "seed": options.seed,
        "empty_nodes": options.empty_nodes,
        "every_way": options.all,
        "execution": streaming_execution(options, project, writes_as_it_goes=lists_matches),
    }
    is_treebank = lists_matches and format == "conllu"
    with output_to(project, options.output, is_treebank=is_treebank, is_only_result=True) as output:
        if options.count:
            number = count(project, formula, limit=options.limit, **shared)
            output.lines([str(number.value)])
            diagnostics = number.diagnostics
        elif options.by:
            table = frequencies(project, formula, options.by, **shared)
            _write_frequencies(table.value, format, options, output)
            diagnostics = table.diagnostics
        else:
            listing = export(
                project,
                formula,
                format=format,
                file_name=options.output or "",
                show=options.show or (),
                sort=options.sort,
                context=options.context,
                width=output.width if options.width is None else options.width or None,
                enhanced=options.enhanced,
                rows=options.rows,
                colour=output.colour,
                limit=options.limit,
                **shared,
            )
            output.data(listing.value, is_safe=format in (TEXT, "tree"))
            diagnostics = listing.diagnostics
    tell_all(diagnostics)
    return 0


def _write_frequencies(table: "Frequencies", format: str, options: Options, output: Output) -> None:
    from arcwise.display.data_formats import encode_frame

    if format == TEXT:
        output.lines(table.lines(options.limit, output.colour))
    elif format == "html":
        output.lines([table.to_html(options.formula, options.limit)])
    else:
        output.data(encode_frame(table.to_frame()[: options.limit], format))
