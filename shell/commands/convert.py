"""`arcwise convert`."""

from arcwise.shell.arguments import Options, Parser, add_output, add_paths, add_reading, add_rules
from arcwise.shell.opening import open_project, streaming_execution
from arcwise.shell.terminal import output_to, tell_all
from arcwise.treebank.formats import BROWN, OUTPUT_FORMATS


def declare(parser: Parser) -> None:
    """Change format: CoNLL-U, CoNLL-X, CoNLL-U Plus, .cupt, or from word/TAG text.

    arcwise convert train.cupt --drop parseme:mwe -o train.conllu
    arcwise convert treebank/ --to conllx --drop comments,ranges,empty-nodes,deps,misc
    arcwise convert texts/ --tags arcosg --rules arcosg -o texts.conllu
    """
    add_paths(parser)
    parser.add_argument(
        "--to", choices=OUTPUT_FORMATS, help="default: as the output's name says, or conllu"
    )
    parser.add_argument(
        "--columns", action="append", metavar="NAME,...", help="write CoNLL-U Plus with these"
    )
    parser.add_argument(
        "--drop",
        action="append",
        metavar="NAME,...",
        help="leave out these columns, or comments, ranges or empty-nodes",
    )
    parser.add_argument(
        "--tags", metavar="TABLE", help="read Brown format with this tag table: a file, or arcosg"
    )
    add_rules(parser, "run these repairs on the way")
    add_output(parser)
    add_reading(parser, more_formats=[BROWN])


def run(options: Options) -> int:
    from arcwise.workflows import convert

    project = open_project(options)
    result = convert(
        project,
        to=options.to,
        file_name=options.output or "",
        columns=options.columns or (),
        drop=options.drop or (),
        execution=streaming_execution(options, project, writes_as_it_goes=True),
    )
    with output_to(project, options.output, is_treebank=True, is_only_result=True) as output:
        output.data(result.value)
    tell_all(result.diagnostics)
    return 0
