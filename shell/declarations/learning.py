"""Commands that learn from a parser's errors."""

import argparse

from arcwise.shell.arguments import (
    Parser,
    add_commands,
    add_output,
    add_paths,
    add_reading,
    command,
    positive_number,
)


@command
def _learn(parser: Parser) -> None:
    """Learn repair rules from a parser's output and its corrections.

    arcwise learn gold.conllu parsed.conllu -o learned.rules
    arcwise repair new.conllu --rules learned.rules
    """
    parser.add_argument("gold", metavar="GOLD", help="the corrected sentences")
    parser.add_argument("parsed", metavar="PARSED", help="the parser's output for the same text")
    parser.add_argument(
        "--folds", type=positive_number, metavar="N", help="of the cross-validation (default: 4)"
    )
    add_output(parser)
    add_reading(parser, streams=False, skip_bad=False)


def _train(parser: Parser) -> None:
    """Train a labeller on gold trees.

    arcwise relabel train train.conllu -o labeller.json
    arcwise relabel train treebank/ --feature 'Number = head.Number' -o labeller.json
    """
    add_paths(parser)
    parser.add_argument(
        "--feature", action="append", metavar="FORMULA", help="a further feature; repeatable"
    )
    parser.add_argument("--templates", metavar="FILE", help="feature templates of your own")
    parser.add_argument(
        "--epochs", type=positive_number, metavar="N", help="passes over the words (default: 8)"
    )
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the file to write")
    add_reading(parser, streams=False)


def _apply(parser: Parser) -> None:
    """Label trees with a model, leaving the heads as they are.

    arcwise relabel apply parsed.conllu --model labeller.json -o relabelled.conllu
    """
    add_paths(parser)
    parser.add_argument("--model", required=True, help="a file from `relabel train`")
    parser.add_argument(
        "--trust",
        type=float,
        metavar="X",
        help="how much the input's own labels count; 0 ignores them (default: 0.25)",
    )
    parser.add_argument("-i", "--in-place", action="store_true", help="replace the files")
    add_output(parser)
    add_reading(parser)


@command
def _relabel(parser: Parser) -> None:
    """Train a labeller of relations, or label trees with one.

    arcwise relabel train train.conllu -o labeller.json
    arcwise relabel apply parsed.conllu --model labeller.json -o relabelled.conllu
    """
    add_commands(parser, [_train, _apply])


@command
def _combine(parser: Parser) -> None:
    """Make one parse of several, by voting on arcs.

    arcwise combine a.conllu b.conllu c.conllu -o combined.conllu
    arcwise combine a.conllu b.conllu c.conllu --gold corrected.conllu
    """
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PARSED",
        help="the first wins ties, and gives all other columns",
    )
    weights = parser.add_mutually_exclusive_group()
    weights.add_argument(
        "--weights", type=_numbers, metavar="X,...", help="one for each parse (default: equal)"
    )
    weights.add_argument(
        "--gold", metavar="PATH", help="weigh each parse by its LAS on the sentences found here"
    )
    parser.add_argument("--projective", action="store_true", help="allow no crossing arcs")
    add_output(parser)
    add_reading(parser, streams=False, skip_bad=False)


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers like 2,1,1.5, not {text!r}") from None
