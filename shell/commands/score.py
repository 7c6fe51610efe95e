"""`arcwise score`."""

from arcwise.display.formats import TEXT
from arcwise.display.tables import lines_of_tables
from arcwise.shell.arguments import (
    Options,
    Parser,
    add_format,
    add_output,
    add_reading,
    add_rules,
    positive_number,
    whole_number,
)
from arcwise.shell.opening import chosen_format, local_execution, open_project
from arcwise.shell.terminal import output_to, tell_all
from arcwise.treebank import defaults

_FORMATS = (TEXT, "json")


def declare(parser: Parser) -> None:
    """Score a parser's output against gold, as in CoNLL 2018.

    arcwise score gold.conllu parsed.conllu --relations --confusions
    arcwise score gold.conllu parsed.conllu --where nonprojective
    arcwise score gold.conllu repaired.conllu parsed.conllu
    """
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("system", metavar="SYSTEM")
    parser.add_argument(
        "other", nargs="?", metavar="OTHER", help="a second system, for a paired bootstrap"
    )
    parser.add_argument(
        "--where", metavar="FORMULA", help="only the gold words at which this holds"
    )
    add_rules(parser)
    parser.add_argument(
        "--whole-labels", action="store_true", help="count a wrong subtype as an error"
    )
    parser.add_argument("--relations", action="store_true", help="break LAS down by relation")
    parser.add_argument(
        "--confusions",
        nargs="?",
        const=defaults.CONFUSIONS,
        default=0,
        type=whole_number,
        metavar="N",
        help="the N commonest errors (default: %(const)s)",
    )
    parser.add_argument(
        "--samples",
        type=positive_number,
        default=defaults.BOOTSTRAP_SAMPLES,
        metavar="N",
        help="for the bootstrap (default: %(default)s)",
    )
    parser.add_argument(
        "--seed",
        type=whole_number,
        default=defaults.BOOTSTRAP_SEED,
        metavar="N",
        help="for the bootstrap (default: %(default)s)",
    )
    add_format(parser, _FORMATS)
    add_output(parser)
    add_reading(parser, streams=False)


def run(options: Options) -> int:
    from arcwise.compare.score_report import ScoreReport
    from arcwise.display.json_output import json_text
    from arcwise.workflows import score

    format = chosen_format(options, _FORMATS)
    project = open_project(options, [options.gold])
    systems = filter(None, [options.system, options.other])
    with output_to(project, options.output) as output:
        result = score(
            project,
            *systems,
            where=options.where,
            whole_labels=options.whole_labels,
            execution=local_execution(options),
        )
        report = ScoreReport(
            *result.value,
            relations=options.relations,
            confusions=options.confusions,
            samples=options.samples,
            seed=options.seed,
        )
        if format == "json":
            output.lines([json_text(report.as_data())])
        else:
            output.lines(lines_of_tables(report.tables(), output.colour))
    tell_all(result.diagnostics)
    return 0
