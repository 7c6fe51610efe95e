"""The workflows for tables: frequencies, the matches of one row, and keyness."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from arcwise.logic.language.builder import Key
from arcwise.project import Project
from arcwise.query.figures import TableOptions
from arcwise.query.frequencies import Counted, Frequencies, Tallies, tally_table
from arcwise.query.hits import Query
from arcwise.query.keyness import Keyness, Side
from arcwise.query.rows import row_query
from arcwise.query.search import Search, SearchRun
from arcwise.treebank import defaults
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution
from arcwise.workflows.querying import sampler_for, searched
from arcwise.workflows.reading import OtherTreebank, other_corpus
from arcwise.workflows.result import Result
from arcwise.workflows.rules_in_use import parse_question


def frequencies(
    project: Project,
    formula: str | Query,
    by: str | Sequence[str] = (),
    *,
    beside: str | Sequence[str] = (),
    row_shares: bool = False,
    rates: bool = False,
    intervals: bool = False,
    rarest_first: bool = False,
    sample: int | None = None,
    seed: int | None = None,
    empty_nodes: bool = False,
    every_way: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Frequencies]:
    """The matches of a formula, counted by the values of keys.

    If the keys read named words, each different choice of those words counts.

    Args:
        project: The treebank, and the rules whose definitions may be used.
        formula: The formula.
        by: Attributes, captures or formulas, such as `"lemma, s.Case"`.
        beside: Further formulas, which are counted by the same keys in columns of their own.
        row_shares: Whether a share is of its row, which has the same values but for the last key.
        rates: Whether to give rates per 1,000 words. Where keys describe sentences or files, those
            are the words of the row's own group.
        intervals: Whether shares and rates have 95% confidence intervals.
        rarest_first: Whether to start from the rarest row.
        sample: Take so many matches at random.
        seed: Makes the sample repeatable.
        empty_nodes: Whether empty nodes can match too.
        every_way: Whether each way in which the formula holds is a match, and not each word.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples")
    >>> arcwise.workflows.frequencies(project, "VERB & <nsubj> s:*", "s.upos").value["PRON"]
    12
    """
    formulas, diagnostics = table_formulas(project, formula, by, beside, empty_nodes, every_way)
    asked, keys = formulas[0]
    if not (keys or beside or rates):
        raise ArcwiseError("counting by something needs a key, such as 'lemma'")
    options = TableOptions(row_shares, rates, intervals, rarest_first)
    require_sound_table(formulas, options, is_sample=sample is not None)
    # The further formulas are checked for slips as keys are.
    checked = [*keys, *(Key(other.title, other.query.typed) for other in formulas[1:])]
    search = Search(
        asked,
        partial(tally_table, formulas=formulas, with_words=rates),
        checked,
        sampler=sampler_for(sample, None, seed),
        explains_no_match=not beside,
        only_counts=True,
    )
    run = SearchRun(search, project.corpus, execution)
    tallies = Tallies.summed(searched(run, project, diagnostics))
    sample_size = run.shown if run.shown < run.totals.matches else None
    return Result(Frequencies(formulas, tallies, options, sample_size), diagnostics)


def table_formulas(
    project: Project,
    formula: str | Query,
    by: str | Sequence[str],
    beside: str | Sequence[str],
    empty_nodes: bool,
    every_way: bool,
) -> tuple[list[Counted], list[Diagnostic]]:
    """A table's formulas, each with the keys as it reads them."""
    asked, keys, diagnostics = parse_question(project, formula, by, empty_nodes, every_way)
    formulas = [Counted(asked, keys)]
    for text in [beside] if isinstance(beside, str) else beside:
        other = parse_question(project, text, by, asked.empty_nodes, asked.every_way)
        formulas.append(Counted(other.query, other.keys))
        diagnostics += other.query.cautions()
    return formulas, diagnostics


def require_sound_table(formulas: list[Counted], options: TableOptions, is_sample: bool) -> None:
    key_count = len(formulas[0].keys)
    has_several = len(formulas) > 1
    if options.row_shares and key_count + has_several < 2:
        raise ArcwiseError("shares within rows need two keys, or one key and several formulas")
    if is_sample and (options.rates or has_several):
        raise ArcwiseError("rates and formulas side by side need all the matches, not a sample")
    if len({formula.title for formula in formulas}) < len(formulas):
        raise ArcwiseError("the table has the same formula twice")


def pick(
    project: Project,
    formula: str | Query,
    by: str | Sequence[str],
    row: str | Sequence[str | None] | None,
    *,
    empty_nodes: bool = False,
    every_way: bool = False,
) -> Result[Query]:
    """The query for exactly the matches in one row of `frequencies`. Its `text` is a formula.

    `query`, `count`, `export` and `frequencies` take it in place of a formula. It has a match for
    each choice of names that the table counted.

    Args:
        project: The treebank, and the rules whose definitions may be used.
        formula: The table's formula.
        by: The table's keys.
        row: The value of each key, or of the first few. An absent one is None.
        empty_nodes: Whether empty nodes can match too.
        every_way: Whether each way in which the formula holds is a match, and not each word.

    >>> project = arcwise.Project.open("examples")
    >>> row = arcwise.workflows.pick(project, "VERB & <nsubj> s:*", "s.upos", "PRON").value
    >>> row.text, arcwise.workflows.count(project, row).value
    ('VERB & <nsubj> s:* & s.upos=PRON', 12)
    """
    asked, keys, diagnostics = parse_question(project, formula, by, empty_nodes, every_way)
    return Result(row_query(asked, keys, row), diagnostics)


def keyness(
    project: Project,
    reference: OtherTreebank,
    formula: str | Query,
    by: str | Sequence[str] = (),
    *,
    among: str = defaults.KEYNESS_BASES[0],
    sort: str = defaults.KEYNESS_MEASURES[0],
    min_count: int = 1,
    empty_nodes: bool = False,
    every_way: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Keyness]:
    """The matches of a formula in two corpora, compared by log-likelihood and log ratio.

    Args:
        project: The corpus to study, and the rules whose definitions may be used.
        reference: The corpus to compare it with, as a path or a project.
        formula: The formula.
        by: Keys, whose values are the rows. With none, all the matches are one row.
        among: What a count is measured against: its corpus's `words`, or all its `matches`.
        sort: `llr`, `log_ratio` or `count`, highest first.
        min_count: Only what occurs this often in the two together is listed.
        empty_nodes: Whether empty nodes can match too.
        every_way: Whether each way in which the formula holds is a match, and not each word.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples/gaelic.conllu")
    >>> table = arcwise.workflows.keyness(project, "examples/english.conllu", "VERB").value
    >>> table.to_frame().select("count", "reference_count").row(0)
    (9, 20)
    """
    require_choice("among", among, defaults.KEYNESS_BASES)
    require_choice("sort", sort, defaults.KEYNESS_MEASURES)
    other = replace(project, corpus=other_corpus(project, reference))
    asked, keys, diagnostics = parse_question(project, formula, by, empty_nodes, every_way)
    counted = Counted(asked, keys)
    work = partial(tally_table, formulas=[counted], with_words=True)
    search = Search(asked, work, keys, only_counts=True, explains_no_match=False)
    here: list[Diagnostic] = []
    there: list[Diagnostic] = []
    parts = searched(SearchRun(search, project.corpus, execution), project, here)
    studied = Side.of(parts, among, "corpus")
    parts = searched(SearchRun(search, other.corpus, execution), other, there)
    compared = Side.of(parts, among, "reference")
    diagnostics += here
    for diagnostic in there:
        if diagnostic not in here:
            diagnostics.append(diagnostic._replace(message=f"reference: {diagnostic.message}"))
    return Result(Keyness(counted, studied, compared, among, sort, min_count), diagnostics)


def require_choice(name: str, value: str, choices: Sequence[str]) -> None:
    """Raises unless the option of this name has one of its possible values."""
    if value not in choices:
        raise ArcwiseError(f"{name} cannot be {value!r}: use one of {', '.join(choices)}")
