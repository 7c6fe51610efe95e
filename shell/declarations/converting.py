"""Commands that change formats."""

from arcwise.shell.arguments import Parser, add_output, add_paths, add_reading, add_rules, command


@command
def _convert(parser: Parser) -> None:
    """Change format: CoNLL-U, CoNLL-X, CoNLL-U Plus, .cupt, or from word/TAG text.

    arcwise convert train.cupt --drop parseme:mwe -o train.conllu
    arcwise convert treebank/ --to conllx --drop comments,ranges,empty-nodes,deps,misc
    arcwise convert texts/ --tags arcosg --rules arcosg -o texts.conllu
    """
    add_paths(parser)
    parser.add_argument(
        "--to",
        choices=["conllu", "conllx", "conllup", "cupt"],
        help="default: as the output's name says, or conllu",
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
    add_reading(parser, more_formats=["brown"])
