"""`arcwise mwe`."""

from arcwise.shell.arguments import Parser, add_commands


def declare(parser: Parser) -> None:
    """Tag, learn, score and rank multiword expressions.

    arcwise mwe learn train.cupt -o lexicon.tsv
    arcwise mwe tag test.cupt --lexicon lexicon.tsv -o tagged.cupt
    arcwise mwe score test.cupt tagged.cupt
    """
    add_commands(parser, __name__, ["tag", "learn", "score", "rank"])
