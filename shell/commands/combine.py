"""`arcwise combine`."""

import argparse

from arcwise.shell.arguments import Options, Parser, add_output, add_reading
from arcwise.shell.opening import local_execution, open_project
from arcwise.shell.terminal import output_to, tell, tell_all


def declare(parser: Parser) -> None:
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


def run(options: Options) -> int:
    from arcwise.workflows import combine

    first, *others = options.paths
    project = open_project(options, [first])
    with output_to(project, options.output, is_treebank=True, is_only_result=True) as output:
        result = combine(
            project,
            *others,
            weights=options.weights,
            gold=options.gold,
            projective=options.projective,
            execution=local_execution(options, writes_as_it_goes=True),
        )
        tell_all(result.diagnostics)
        output.data(result.value.chunks(options.output or ""))
    tell(result.value.summary.words_changed)
    return 0
