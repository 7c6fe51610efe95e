"""`arcwise relabel`."""

from arcwise.shell.arguments import Parser, add_commands


def declare(parser: Parser) -> None:
    """Train a labeller of relations, or label trees with one.

    arcwise relabel train train.conllu -o labeller.json
    arcwise relabel apply parsed.conllu --model labeller.json -o relabelled.conllu
    """
    add_commands(parser, __name__, ["train", "apply"])
