"""`arcwise draw`."""

from arcwise.display.formats import DRAWINGS, TEXT
from arcwise.shell.arguments import (
    Options,
    Parser,
    add_enhanced,
    add_format,
    add_output,
    add_paths,
    add_reading,
    add_rows,
)
from arcwise.shell.opening import chosen_format, open_project, streaming_execution
from arcwise.shell.terminal import output_to, tell_all


def declare(parser: Parser) -> None:
    """Draw one sentence.

    arcwise draw treebank/ --at en-05 --enhanced -o gapping.svg
    arcwise draw treebank/ --at gd-04 --rows gloss,translation -o question.tex
    """
    add_paths(parser)
    parser.add_argument("--at", required=True, metavar="SENT_ID[:WORD]", help="or FILE:LINE")
    add_format(parser, DRAWINGS)
    add_enhanced(parser)
    add_rows(parser)
    add_output(parser)
    add_reading(parser)


def run(options: Options) -> int:
    from arcwise.workflows import draw

    format = chosen_format(options, DRAWINGS)
    if format == TEXT:
        format = "tree"
    project = open_project(options, empty_input_is_none=True)
    execution = streaming_execution(options, project)
    with output_to(project, options.output) as output:
        result = draw(
            project,
            options.at,
            format=format,
            enhanced=options.enhanced,
            rows=options.rows,
            colour=output.colour,
            execution=execution,
        )
        output.lines([result.value])
    tell_all(result.diagnostics)
    return 0
