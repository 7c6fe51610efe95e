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
        choices=["text", "tsv", "csv", "json", "jsonl", "conllu", "tree", "svg", "tikz", "html"],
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
    _add_enhanced(parser)
    add_rules(parser, "make its definitions available")
    add_output(parser)
    add_reading(parser)


def _add_enhanced(parser: Parser) -> None:
    parser.add_argument(
        "--enhanced", action="store_true", help="draw enhanced arcs and empty nodes too"
    )


@command
def _shell(parser: Parser) -> None:
    """Explore treebanks interactively, or run a script from standard input.

    arcwise shell treebank/
    echo 'VERB & <obj>' | arcwise shell treebank/
    """
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders")
    add_rules(parser, "make its definitions and rules available")
    parser.add_argument("--vi", action="store_true", help="vi keys instead of emacs keys")
    add_reading(parser, streams=False)


@command
def _explain(parser: Parser) -> None:
    """Show why a formula holds at a word, or why not.

    arcwise explain 'VERB & <nsubj> PRON' treebank/ --at en-01:3
    arcwise explain too-many-subjects treebank/ --at treebank/dev.conllu:120
    """
    parser.add_argument("formula", metavar="FORMULA", help="a formula, or the name of a check")
    add_paths(parser)
    parser.add_argument("--at", required=True, metavar="SENT_ID:WORD", help="or FILE:LINE")
    add_rules(parser, "make its definitions and checks available")
    add_output(parser)
    add_reading(parser)


@command
def _draw(parser: Parser) -> None:
    """Draw one sentence.

    arcwise draw treebank/ --at en-05 --enhanced -o gapping.svg
    """
    add_paths(parser)
    parser.add_argument("--at", required=True, metavar="SENT_ID[:WORD]", help="or FILE:LINE")
    parser.add_argument(
        "--format",
        choices=["tree", "svg", "tikz", "html"],
        help="default: by the ending of --output, else tree",
    )
    _add_enhanced(parser)
    add_output(parser)
    add_reading(parser)


@command
def _stats(parser: Parser) -> None:
    """Describe a treebank: sizes, lengths, tags, relations and non-projectivity.

    arcwise stats treebank/ --by sent.genre
    arcwise stats treebank/ --where 'everywhere !Foreign=Yes' -o stats.html
    """
    add_paths(parser)
    parser.add_argument(
        "--by", action="append", metavar="KEY,...", help="give the figures for each group"
    )
    parser.add_argument(
        "--where", metavar="FORMULA", help="only the words at which this holds, and their sentences"
    )
    add_rules(parser, "make its definitions available")
    parser.add_argument("--format", choices=["text", "json", "html"])
    add_output(parser)
    add_reading(parser)


@command
def _completion(parser: Parser) -> None:
    """Print a script that completes arcwise's commands and options in your shell.

    eval "$(arcwise completion bash)"
    arcwise completion zsh > ~/.zfunc/_arcwise
    """
    parser.add_argument("shell", choices=["bash", "zsh"])
