"""`arcwise mwe score`."""

from argparse import Namespace

from arcwise.display.text import json_text, table
from arcwise.mwe.scoring import Annotated, ExpressionScores, Measures
from arcwise.shell.reading import chosen_format, held_corpus
from arcwise.shell.terminal import output_to

_FIGURES = ("precision", "recall", "f1")


def run(options: Namespace) -> int:
    kind = chosen_format(options, ["json"])
    paths = (options.gold, options.system)
    corpora = [held_corpus(options, path) for path in paths]
    overall, by_category = ExpressionScores.of(
        *(Annotated.joined(corpus.map(Annotated.of)) for corpus in corpora)
    )
    with output_to(options.output, [path for corpus in corpora for path in corpus.paths]) as output:
        if kind == "json":
            categories = {name: _as_data(measures) for name, measures in by_category.items()}
            output.lines([json_text({**_as_data(overall), "categories": categories})])
        else:
            heading = ["category", "gold", "system", "P", "R", "F", "token P", "token R", "token F"]
            rows = (_row(*item) for item in [*by_category.items(), ("all", overall)])
            output.lines(table([heading, *rows], 1, output.colour))
    return 0


def _as_data(measures: Measures) -> dict[str, object]:
    return {
        name: score._asdict() | {figure: round(getattr(score, figure), 2) for figure in _FIGURES}
        for name, score in measures._asdict().items()
    }


def _row(name: str, measures: Measures) -> list[str]:
    figures = (f"{getattr(score, figure):.2f}" for score in measures for figure in _FIGURES)
    return [name, f"{measures.expression.gold:,}", f"{measures.expression.system:,}", *figures]
