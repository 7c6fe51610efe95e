"""Commands for multiword expressions."""

import argparse

from arcwise.shell.arguments import (
    Parser,
    add_commands,
    add_output,
    add_paths,
    add_reading,
    add_rules,
    command,
    whole_number,
)

_BY_ENDING = "default: by the ending of --output, else"


@command
def _mwe(parser: Parser) -> None:
    """Tag, learn, score and rank multiword expressions.

    arcwise mwe learn train.cupt -o lexicon.tsv
    arcwise mwe tag test.cupt --lexicon lexicon.tsv -o tagged.cupt
    arcwise mwe score test.cupt tagged.cupt
    """
    add_commands(parser, [_tag, _learn, _score, _rank])


def _tag(parser: Parser) -> None:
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
        choices=["fixed", "semi-fixed", "flexible"],
        default="semi-fixed",
        help="for the entries that give none (default: semi-fixed)",
    )
    parser.add_argument(
        "--longest", action="store_true", help="of expressions that overlap, keep the longest"
    )
    parser.add_argument(
        "--format",
        choices=["cupt", "factors", "joined", "tsv", "csv", "json", "jsonl"],
        help=f"{_BY_ENDING} cupt",
    )
    add_rules(parser, "make its definitions available to slots and links")
    add_output(parser)
    # A sentence that was passed over would lack the new column.
    add_reading(parser, skip_bad=False)


def _share(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, not {text!r}")


def _learn(parser: Parser) -> None:
    """Make an editable lexicon from annotated .cupt files.

    arcwise mwe learn train.cupt dev.cupt -o lexicon.tsv
    arcwise mwe learn train.cupt dev.cupt -o lexicon.tsv --folds 10
    """
    add_paths(parser)
    parser.add_argument(
        "--min-precision",
        type=_share,
        metavar="SHARE",
        help="drop the entries that are right less often in these files (default: 0.25)",
    )
    parser.add_argument(
        "--no-slots", action="store_true", help="list only the expressions that were seen"
    )
    parser.add_argument(
        "--folds", type=whole_number, metavar="N", help="also estimate F by cross-validation"
    )
    add_rules(parser, "take the links mwe_arc, mwe_near and mwe_loose from it")
    add_output(parser)
    add_reading(parser, streams=False)


def _score(parser: Parser) -> None:
    """Score expressions against gold ones, by PARSEME's measures.

    arcwise mwe score test.cupt tagged.cupt
    """
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("system", metavar="SYSTEM")
    parser.add_argument("--format", choices=["text", "json"], help=f"{_BY_ENDING} text")
    add_output(parser)
    add_reading(parser, streams=False, skip_bad=False)


def _rank(parser: Parser) -> None:
    """List candidate expressions by log-likelihood and PMI.

    arcwise mwe rank treebank/ --limit 20
    arcwise mwe rank treebank/ --formula 'v: VERB & <obj> n: NOUN' -o candidates.tsv
    arcwise mwe rank treebank/ --rules irish-mwe --formula light-verb --sort pmi
    """
    add_paths(parser)
    parser.add_argument(
        "-f",
        "--formula",
        help="rank the words that it names, or that the check of this name does "
        "(default: neighbouring words, less punctuation)",
    )
    parser.add_argument(
        "--by", default="lemma", metavar="ATTRIBUTE", help="what stands for a word (default: lemma)"
    )
    parser.add_argument(
        "--sort", choices=["llr", "pmi", "count"], default="llr", help="default: llr"
    )
    parser.add_argument(
        "--min-count",
        type=whole_number,
        default=2,
        metavar="N",
        help="list only what occurs this often (default: 2)",
    )
    parser.add_argument("--limit", type=whole_number, metavar="N", help="list only the best N")
    parser.add_argument(
        "--format", choices=["text", "tsv", "csv", "json", "jsonl"], help=f"{_BY_ENDING} text"
    )
    add_rules(parser, "make its definitions and checks available")
    add_output(parser)
    add_reading(parser)
