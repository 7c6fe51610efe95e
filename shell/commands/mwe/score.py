"""`arcwise mwe score`."""

from typing import TYPE_CHECKING

from arcwise.display.formats import TEXT
from arcwise.display.tables import Table
from arcwise.shell.arguments import (
    Options,
    Parser,
    add_format,
    add_output,
    add_reading,
)
from arcwise.shell.opening import chosen_format, local_execution, open_project
from arcwise.shell.terminal import output_to, tell_all

if TYPE_CHECKING:
    from arcwise.mwe.scoring import Measures

_FORMATS = (TEXT, "json")
_FIGURES = ("precision", "recall", "f1")
_HEADING = ["category", "gold", "system", "P", "R", "F", "token P", "token R", "token F"]


def declare(parser: Parser) -> None:
    """Score expressions against gold ones, by PARSEME's measures.

    arcwise mwe score test.cupt tagged.cupt
    """
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("system", metavar="SYSTEM")
    add_format(parser, _FORMATS)
    add_output(parser)
    add_reading(parser, streams=False, skip_bad=False)


def run(options: Options) -> int:
    from arcwise.display.json_output import json_text
    from arcwise.workflows import score_expressions

    format = chosen_format(options, _FORMATS)
    project = open_project(options, [options.gold])
    with output_to(project, options.output) as output:
        result = score_expressions(project, options.system, execution=local_execution(options))
        overall, by_category = result.value
        if format == "json":
            categories = {name: _as_data(measures) for name, measures in by_category.items()}
            output.lines([json_text({**_as_data(overall), "categories": categories})])
        else:
            rows = [_row(name, measures) for name, measures in by_category.items()]
            output.lines(Table([_HEADING, *rows, _row("all", overall)]).lines(output.colour))
    tell_all(result.diagnostics)
    return 0


def _as_data(measures: "Measures") -> dict[str, object]:
    return {
        name: score._asdict() | {figure: round(getattr(score, figure), 2) for figure in _FIGURES}
        for name, score in measures._asdict().items()
    }


def _row(name: str, measures: "Measures") -> list[str]:
    figures = (f"{getattr(score, figure):.2f}" for score in measures for figure in _FIGURES)
    return [name, f"{measures.expression.gold:,}", f"{measures.expression.system:,}", *figures]
