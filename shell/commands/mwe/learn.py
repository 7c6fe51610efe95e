"""`arcwise mwe learn`."""

import argparse
from contextlib import suppress

from arcwise.display.text import counted
from arcwise.shell.arguments import (
    Options,
    Parser,
    add_output,
    add_paths,
    add_reading,
    add_rules,
    whole_number,
)
from arcwise.shell.opening import local_execution, open_project
from arcwise.shell.terminal import output_to, tell, tell_all
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import format_suffix


def declare(parser: Parser) -> None:
    """Make an editable lexicon from annotated .cupt files.

    arcwise mwe learn train.cupt dev.cupt -o lexicon.tsv
    arcwise mwe learn train.cupt dev.cupt -o lexicon.tsv --folds 10
    """
    add_paths(parser)
    parser.add_argument(
        "--min-precision",
        type=_share,
        default=defaults.MIN_PRECISION,
        metavar="SHARE",
        help="drop the entries that are right less often in these files (default: %(default)s)",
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


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, not {text!r}")


def run(options: Options) -> int:
    from arcwise.workflows import learn_lexicon

    if format_suffix(options.output or "") not in ("", ".tsv", ".csv", ".txt"):
        raise ArcwiseError(f"{options.output}: a lexicon is written as .tsv or .csv")
    project = open_project(options)
    with output_to(project, options.output) as output:
        result = learn_lexicon(
            project,
            min_precision=options.min_precision,
            slots=not options.no_slots,
            folds=options.folds,
            execution=local_execution(options),
        )
        lexicon, scores = result.value
        output.data([lexicon.to_bytes(options.output or "")])
    tell(f"learned {counted(len(lexicon), 'entry')}")
    if scores:
        whole, token = scores.overall
        tell(
            f"{options.folds}-fold cross-validation: expression F {whole.f1:.2f} "
            f"(precision {whole.precision:.2f}, recall {whole.recall:.2f}), token F {token.f1:.2f}"
        )
    tell_all(result.diagnostics)
    return 0
