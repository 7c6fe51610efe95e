"""`arcwise keyness`."""

from arcwise.display.formats import STUDY_FORMATS
from arcwise.shell.arguments import (
    Options,
    Parser,
    add_format,
    add_output,
    add_paths,
    add_reading,
    add_rules,
    add_ways,
    whole_number,
)
from arcwise.shell.commands.grew_options import add_grew, asked_for, show_formula
from arcwise.shell.opening import chosen_format, open_project, streaming_execution
from arcwise.shell.tables import add_title, write_table
from arcwise.shell.terminal import output_to, tell_all
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError


def declare(parser: Parser) -> None:
    """Compare two corpora by log-likelihood and log ratio.

    arcwise keyness VERB spoken/ --against written/ --by lemma --limit 20
    arcwise keyness 'VERB & <obl> o:*' spoken/ --against written/ --by o.Case --among matches
    """
    parser.add_argument("formula", metavar="FORMULA")
    add_paths(parser)
    parser.add_argument(
        "--against",
        action="extend",
        nargs="+",
        required=True,
        metavar="PATH",
        help="the files or folders of the reference corpus",
    )
    parser.add_argument(
        "--by", action="append", default=[], metavar="KEY,...", help="a row for each value of these"
    )
    parser.add_argument(
        "--among",
        choices=defaults.KEYNESS_BASES,
        default=defaults.KEYNESS_BASES[0],
        help="what a count is measured against (default: %(default)s)",
    )
    parser.add_argument(
        "--sort",
        choices=defaults.KEYNESS_MEASURES,
        default=defaults.KEYNESS_MEASURES[0],
        help="default: %(default)s",
    )
    parser.add_argument(
        "--min-count",
        type=whole_number,
        default=1,
        metavar="N",
        help="list only what occurs this often in the two together",
    )
    parser.add_argument("--limit", type=whole_number, metavar="N", help="list only the first N")
    add_ways(parser)
    add_format(parser, STUDY_FORMATS)
    add_title(parser)
    add_grew(parser)
    add_rules(parser)
    add_output(parser)
    add_reading(parser)


def run(options: Options) -> int:
    from arcwise.treebank.reading.sources import STDIN
    from arcwise.workflows import keyness

    if options.show_formula:
        return show_formula(options)
    format = chosen_format(options, STUDY_FORMATS)
    project = open_project(options)
    if STDIN in project.paths and STDIN in options.against:
        raise ArcwiseError("only one of the two corpora can come from standard input")
    reference = open_project(options, options.against)
    project.files.add_inputs(reference.files.inputs)
    execution = streaming_execution(options, project)
    formula = asked_for(options, project)
    with output_to(project, options.output, is_only_result=True) as output:
        result = keyness(
            project,
            reference,
            formula,
            options.by,
            among=options.among,
            sort=options.sort,
            min_count=options.min_count,
            empty_nodes=options.empty_nodes,
            every_way=options.all,
            execution=execution,
        )
        write_table(result.value, format, output, options.title, options.limit)
    tell_all(result.diagnostics)
    return 0
