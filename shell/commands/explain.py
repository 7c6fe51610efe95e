"""`arcwise explain`."""

from arcwise.shell.arguments import (
    CHECKS_HELP,
    Options,
    Parser,
    add_output,
    add_paths,
    add_reading,
    add_rules,
)
from arcwise.shell.opening import open_project, streaming_execution
from arcwise.shell.terminal import output_to, tell_all


def declare(parser: Parser) -> None:
    """Show why a formula holds at a word, or why not.

    arcwise explain 'VERB & <nsubj> PRON' treebank/ --at en-01:3
    arcwise explain too-many-subjects treebank/ --at treebank/dev.conllu:120
    """
    parser.add_argument("formula", metavar="FORMULA", help="a formula, or the name of a check")
    add_paths(parser)
    parser.add_argument("--at", required=True, metavar="SENT_ID:WORD", help="or FILE:LINE")
    add_rules(parser, CHECKS_HELP)
    add_output(parser)
    add_reading(parser)


def run(options: Options) -> int:
    from arcwise.workflows import explain

    project = open_project(options, empty_input_is_none=True)
    execution = streaming_execution(options, project)
    with output_to(project, options.output) as output:
        result = explain(project, options.formula, options.at, execution=execution)
        output.lines(result.value.lines(output.colour))
    tell_all(result.diagnostics)
    return 0
