"""`arcwise parse`."""

from arcwise.shell.arguments import Parser, add_commands


def declare(parser: Parser) -> None:
    """Train a parser, or give tagged words their trees with one.

    arcwise parse train train.conllu -o parser.json
    arcwise parse apply tagged.conllu --model parser.json -o parsed.conllu
    """
    add_commands(parser, __name__, ["train", "apply"])
