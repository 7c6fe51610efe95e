"""`arcwise query`."""

from typing import TYPE_CHECKING, Any

from arcwise.display.formats import MATCH_FORMATS, STUDY_FORMATS, TEXT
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
    add_ways,
    whole_number,
)
from arcwise.shell.commands.grew_options import add_grew, asked_for, show_formula
from arcwise.shell.commands.model_options import (
    add_model,
    possible,
    require_sound_use_of_model,
    write_expected,
)
from arcwise.shell.opening import chosen_format, open_project, streaming_execution
from arcwise.shell.tables import add_table_options, asks_for_table, table_keywords, write_table
from arcwise.shell.terminal import output_to, tell, tell_all
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    from arcwise.project import Project
    from arcwise.query.hits import Query


def declare(parser: Parser) -> None:
    """Find the words at which a formula holds.

    arcwise query 'VERB & <nsubj> PRON & !<obj>' treebank/
    arcwise query 'VERB & <obj> o:*' treebank/ --by lemma,o.upos
    arcwise query 'VERB & <obj> o:*' treebanks/ --by 'treebank,o.id < id' -o chart.svg
    arcwise query 'VERB & <iobj>' tagged.conllu --model parser.json --sort 'probability desc'
    arcwise query nonprojective treebank/ --sample 20 --seed 1 -o sample.conllu
    """
    parser.add_argument("formula", metavar="FORMULA")
    add_paths(parser)
    summary = parser.add_mutually_exclusive_group()
    summary.add_argument(
        "-c", "--count", action="store_true", help="print only the number of matches"
    )
    parser.add_argument(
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
    add_ways(parser)
    add_enhanced(parser)
    add_rows(parser)
    add_grew(parser)
    add_rules(parser)
    add_output(parser)
    add_table_options(parser)
    add_model(parser)
    add_reading(parser)


def run(options: Options) -> int:
    from arcwise.workflows import count, export, frequencies

    if options.show_formula and options.pick:
        raise ArcwiseError("--pick tells its formula by itself, so leave out --show-formula")
    if options.show_formula:
        return show_formula(options)
    format = chosen_format(options, MATCH_FORMATS)
    gives_table = asks_for_table(options)
    if gives_table and format not in STUDY_FORMATS:
        raise ArcwiseError(f"--by gives a table, which cannot be {format}")
    if (options.sort or options.rows) and (options.count or gives_table):
        raise ArcwiseError("--sort and --rows are for a list of matches, not for --count or --by")
    lists_matches = not (options.count or gives_table)
    require_sound_use_of_model(options, lists_matches=lists_matches)
    project = open_project(options)
    execution = streaming_execution(options, project, writes_as_it_goes=lists_matches)
    formula: str | Query = asked_for(options, project)
    if options.pick:
        formula = _picked(project, formula, options)
    show = options.show or []
    if options.model and lists_matches:
        formula = possible(project, formula, options)
        show = show if format == "conllu" else ["probability", *show]
    shared: dict[str, Any] = {
        "sample": options.sample,
        "seed": options.seed,
        "empty_nodes": options.empty_nodes,
        "every_way": options.all,
        "execution": execution,
    }
    is_treebank = lists_matches and format == "conllu"
    with output_to(project, options.output, is_treebank=is_treebank, is_only_result=True) as output:
        if options.model and not lists_matches:
            diagnostics = write_expected(project, formula, options, execution, output, format)
        elif options.count:
            number = count(project, formula, limit=options.limit, **shared)
            output.lines([str(number.value)])
            diagnostics = number.diagnostics
        elif gives_table:
            keys = options.by or ()
            table = frequencies(project, formula, keys, **table_keywords(options), **shared)
            write_table(table.value, format, output, options.title, options.limit)
            diagnostics = table.diagnostics
        else:
            listing = export(
                project,
                formula,
                format=format,
                file_name=options.output or "",
                show=show,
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


def _picked(project: "Project", formula: "str | Query", options: Options) -> "Query":
    """The query for the row that --pick names. Its formula is told, to be used again."""
    from arcwise.query.rows import typed_value
    from arcwise.workflows import pick

    result = pick(
        project,
        formula,
        options.by,
        [typed_value(text) for text in options.pick],
        empty_nodes=options.empty_nodes,
        every_way=options.all,
    )
    tell_all(result.diagnostics)
    tell(f"formula: {result.value.text}")
    return result.value
