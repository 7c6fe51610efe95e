"""Commands that ask questions of a treebank."""

from arcwise.shell.arguments import (
    Parser,
    add_output,
    add_paths,
    add_reading,
    add_rules,
    command,
    whole_number,
)


@command
def _query(parser: Parser) -> None:
    """Find the words at which a formula holds.

    arcwise query 'VERB & <nsubj> PRON & !<obj>' treebank/
    arcwise query 'VERB & <obj> o:*' treebank/ --by lemma,o.upos
    arcwise query nonprojective treebank/ --sample 20 --seed 1 -o sample.conllu
    """
    parser.add_argument("formula", metavar="FORMULA")
    add_paths(parser)
    summary = parser.add_mutually_exclusive_group()
    summary.add_argument(
        "-c", "--count", action="store_true", help="print only the number of matches"
    )
    summary.add_argument(
        "--by",
        action="append",
        metavar="KEY,...",
        help="count by attributes (lemma, s.Case), captures (form~/.*(..)/) or formulas",
    )
    summary.add_argument(
        "--show", action="append", metavar="KEY,...", help="show these with each match"
    )
    parser.add_argument(
        "--format",
        choices=["text", "tsv", "csv", "json", "jsonl", "conllu"],
        help="default: by the ending of --output, else text",
    )
    parser.add_argument(
        "--limit", type=whole_number, metavar="N", help="stop after N matches, or N rows of --by"
    )
    parser.add_argument("--sample", type=whole_number, metavar="N", help="take N matches at random")
    parser.add_argument("--seed", type=whole_number, metavar="N", help="make --sample repeatable")
    parser.add_argument(
        "--context",
        type=whole_number,
        metavar="N",
        help="characters shown on either side (default: 40)",
    )
    parser.add_argument("--empty-nodes", action="store_true", help="let empty nodes match too")
    add_rules(parser, "make its definitions available")
    add_output(parser)
    add_reading(parser)
