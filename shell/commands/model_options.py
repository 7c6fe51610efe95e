"""The options with which `arcwise query` asks a parser how likely a match is."""

from typing import TYPE_CHECKING

from arcwise.display.formats import TEXT
from arcwise.shell.arguments import Options, Parser, whole_number
from arcwise.shell.tables import table_keywords, write_table
from arcwise.shell.terminal import Output, tell_all
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    from arcwise.project import Project
    from arcwise.query.hits import Query
    from arcwise.treebank.diagnostics import Diagnostic
    from arcwise.treebank.running.execution import Execution


def add_model(parser: Parser) -> None:
    group = parser.add_argument_group("probabilities")
    group.add_argument(
        "--model",
        metavar="MODEL",
        help="ask this parser's possible trees: matches get probabilities, and counts intervals",
    )
    group.add_argument(
        "--worlds",
        type=whole_number,
        metavar="N",
        help=f"how many trees to draw for each sentence (default: {defaults.WORLDS})",
    )


def require_sound_use_of_model(options: Options, *, lists_matches: bool) -> None:
    if not options.model:
        if options.worlds is not None:
            raise ArcwiseError("--worlds needs --model")
        return
    if options.empty_nodes:
        raise ArcwiseError(
            "a parser gives no empty nodes, so --empty-nodes does not go with --model"
        )
    if not lists_matches and options.sample is not None:
        raise ArcwiseError(
            "an expected count is of all the possible matches, so leave out --sample"
        )
    if options.count and options.limit is not None:
        raise ArcwiseError("an expected count is of all the possible matches, so leave out --limit")
    if options.pick:
        raise ArcwiseError("--pick does not go with --model; add the row's value to the formula")


def possible(project: "Project", formula: "str | Query", options: Options) -> "Query":
    """The query for the possible matches."""
    from arcwise.workflows import possible_matches

    worlds = _worlds(options)
    result = possible_matches(project, formula, options.model, worlds=worlds, every_way=options.all)
    tell_all(result.diagnostics)
    return result.value


def write_expected(
    project: "Project",
    formula: "str | Query",
    options: Options,
    execution: "Execution",
    output: Output,
    format: str,
) -> "list[Diagnostic]":
    """Writes an expected count, or a table of them."""
    from arcwise.workflows import expected_counts

    result = expected_counts(
        project,
        formula,
        options.model,
        options.by or (),
        **table_keywords(options),
        worlds=_worlds(options),
        every_way=options.all,
        execution=execution,
    )
    if options.count and format == TEXT:
        output.lines([result.value.total_line()])
    else:
        write_table(result.value, format, output, options.title, options.limit)
    return result.diagnostics


def _worlds(options: Options) -> int:
    worlds: int = defaults.WORLDS if options.worlds is None else options.worlds
    return worlds
