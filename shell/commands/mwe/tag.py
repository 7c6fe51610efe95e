"""`arcwise mwe tag`."""

from arcwise.display.formats import TABLES, TAGGING_FORMATS, TEXT
from arcwise.display.text import counted
from arcwise.shell.arguments import (
    Options,
    Parser,
    add_format,
    add_output,
    add_paths,
    add_reading,
    add_rules,
)
from arcwise.shell.opening import chosen_format, open_project, streaming_execution
from arcwise.shell.terminal import output_to, tell, tell_all
from arcwise.treebank import defaults


def declare(parser: Parser) -> None:
    """Find a lexicon's expressions.

    arcwise mwe tag treebank/ --lexicon lexicon.tsv -o tagged.cupt
    arcwise mwe tag treebank/ --lexicon list.txt --flexibility flexible --format factors
    """
    add_paths(parser)
    parser.add_argument(
        "-l", "--lexicon", required=True, metavar="TSV", help="a table, or one expression a line"
    )
    parser.add_argument(
        "--column",
        default="",
        metavar="NAME",
        help="the lexicon's column of expressions (default: expression, else GA)",
    )
    parser.add_argument(
        "--flexibility",
        choices=defaults.FLEXIBILITIES,
        default=defaults.FLEXIBILITY,
        help="for the entries that give none (default: %(default)s)",
    )
    parser.add_argument(
        "--longest", action="store_true", help="of expressions that overlap, keep the longest"
    )
    add_format(parser, TAGGING_FORMATS)
    add_rules(parser)
    add_output(parser)
    # A sentence that was passed over would lack the new column.
    add_reading(parser, skip_bad=False)


def run(options: Options) -> int:
    from arcwise.workflows import tag_expressions

    format = chosen_format(options, (*TABLES, "conllu"))
    if format in (TEXT, "conllu"):
        format = "cupt"
    project = open_project(options)
    result = tag_expressions(
        project,
        options.lexicon,
        column=options.column,
        flexibility=options.flexibility,
        longest=options.longest,
        format=format,
        execution=streaming_execution(options, project, writes_as_it_goes=True),
    )
    tagging = result.value
    with output_to(
        project, options.output, is_treebank=format == "cupt", is_only_result=True
    ) as output:
        output.data(tagging.chunks())
    tell_all(result.diagnostics)
    tell(f"{counted(tagging.expressions, 'expression')} in {counted(tagging.words, 'word')}")
    return 0
