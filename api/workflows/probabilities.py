"""The workflows that ask how likely a formula is, by a parser's possible trees."""

from collections.abc import Iterator, Sequence

from arcwise.models.parsing.parser import Parser
from arcwise.models.parsing.worlds.counts import WorldCounting
from arcwise.models.parsing.worlds.matches import PossibleQuery
from arcwise.models.parsing.worlds.sampling import require_basic_trees
from arcwise.project import FilePath, Project
from arcwise.query.absent_values import AbsentValues, wanted_by
from arcwise.query.figures import TableOptions
from arcwise.query.frequencies import Frequencies, Tallies
from arcwise.query.hits import Query
from arcwise.treebank import defaults, limits
from arcwise.treebank.errors import LimitError
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution
from arcwise.workflows.parsing import parser_of, require_columns_to_write
from arcwise.workflows.reading import one_pass
from arcwise.workflows.result import Result
from arcwise.workflows.rules_in_use import parse_question
from arcwise.workflows.studying import require_sound_table, table_formulas


def possible_matches(
    project: Project,
    formula: str | Query,
    model: Parser | FilePath,
    *,
    worlds: int = defaults.WORLDS,
    every_way: bool = False,
) -> Result[Query]:
    """The query for the words at which a formula holds in some of a parser's trees.

    `export` and `query` take it in place of a formula, and `probability` is then a key to show or
    to sort by. The trees that the treebank has itself are not read.

    Args:
        project: The tagged words, and the rules whose definitions may be used.
        formula: The formula.
        model: A parser, or its file.
        worlds: How many trees are drawn for each sentence.
        every_way: Whether each way in which the formula may hold is a match, and not each word.

    >>> project = arcwise.Project.open("examples/english.conllu")
    >>> model = arcwise.workflows.train_parser(project).value
    >>> possible = arcwise.workflows.possible_matches(project, "<obj>", model).value
    >>> table = arcwise.workflows.export(project, possible, show="probability", format="csv").value
    >>> b"".join(table).split()[0]
    b'file,line,sent_id,word,form,probability'
    """
    _require_worlds(worlds)
    asked, _, diagnostics = parse_question(project, formula, every_way=every_way)
    require_basic_trees(asked, ())
    require_columns_to_write(project, ["head", "deprel"])
    return Result(PossibleQuery(asked, parser_of(project, model), worlds), diagnostics)


def expected_counts(
    project: Project,
    formula: str | Query,
    model: Parser | FilePath,
    by: str | Sequence[str] = (),
    *,
    beside: str | Sequence[str] = (),
    row_shares: bool = False,
    rates: bool = False,
    intervals: bool = False,
    rarest_first: bool = False,
    worlds: int = defaults.WORLDS,
    every_way: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Frequencies]:
    """As `frequencies`, but each count is its mean over a parser's trees, and has an interval.

    Args:
        project: The tagged words, and the rules whose definitions may be used.
        formula: The formula.
        model: A parser, or its file.
        by: Attributes, captures or formulas. With none, all the matches are one row.
        beside: Further formulas, which are counted by the same keys in columns of their own.
        row_shares: Whether a share is of its row, which has the same values but for the last key.
        rates: Whether to give rates per 1,000 words.
        intervals: Whether shares and rates have intervals too.
        rarest_first: Whether to start from the rarest row.
        worlds: How many trees are drawn for each sentence.
        every_way: Whether each way in which the formula holds is a match, and not each word.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples/english.conllu")
    >>> model = arcwise.workflows.train_parser(project).value
    >>> arcwise.workflows.expected_counts(project, "root", model).value.total
    15.0
    """
    _require_worlds(worlds)
    formulas, diagnostics = table_formulas(project, formula, by, beside, False, every_way)
    options = TableOptions(row_shares, rates, intervals, rarest_first)
    require_sound_table(formulas, options, is_sample=False)
    for query, keys in formulas:
        require_basic_trees(query, keys)
    typed = [each.query.typed for each in formulas]
    wanted = wanted_by([*typed, *(key.value for key in formulas[0].keys)])
    work = WorldCounting(parser_of(project, model), worlds, formulas, rates, wanted)
    absent = AbsentValues(wanted)

    def tallies() -> Iterator[Tallies]:
        for part, lacking in one_pass(project.corpus, work.of_shard, execution, diagnostics):
            absent.add(lacking)
            yield part

    table = Frequencies(formulas, Tallies.summed(tallies()), options, world_count=worlds)
    diagnostics += formulas[0].query.cautions() + absent.diagnostics("in the data or the model")
    return Result(table, diagnostics)


def _require_worlds(worlds: int) -> None:
    if not 2 <= worlds <= limits.WORLDS:
        raise LimitError(f"the number of worlds must be from 2 to {limits.WORLDS:,}")
