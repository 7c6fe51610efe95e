"""The workflows that ask where a formula holds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from arcwise.display.formats import DRAWINGS, MATCH_FORMATS, format_named_by, require_format
from arcwise.display.text import require_width
from arcwise.project import Project
from arcwise.query import empty_results
from arcwise.query.drawings import empty_rows, parse_rows
from arcwise.query.exports import frame
from arcwise.query.frequencies import count_hits
from arcwise.query.held_matches import HeldMatches
from arcwise.query.hits import Hits, Query, detached
from arcwise.query.output import MatchRenderer
from arcwise.query.sampling import Sampler
from arcwise.query.search import Search, SearchRun
from arcwise.query.sort_keys import sort_keys, texts_to_parse, written_keys
from arcwise.query.sorted_output import SortedOutput
from arcwise.query.sorting import SortedMatches
from arcwise.query.stats import Stats
from arcwise.query.stats_counts import count_measures
from arcwise.sentence import Match, matches_in
from arcwise.treebank import limits
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution
from arcwise.workflows.reading import skipped_sentences
from arcwise.workflows.result import Result
from arcwise.workflows.rules_in_use import parse_question

if TYPE_CHECKING:
    import polars as pl

Rendered = TypeVar("Rendered")

NO_MATCH = "no-match"


class MatchStream:
    """The matches of `query`, in the order of the files. It can be gone through once.

    >>> stream = arcwise.workflows.query(arcwise.Project.open("examples"), "lemma=be").value
    >>> [match.word.form for match in stream]
    ['was', 'is', 'is']
    """

    def __init__(self, query: Query, parts: Iterator[Hits]) -> None:
        self._query = query
        self._parts = parts

    def __iter__(self) -> Iterator[Match]:
        for hits in self._parts:
            yield from matches_in(hits)

    def hold(self) -> HeldMatches:
        """All the matches at once. In a loaded project, workflows take them in place of a formula.

        >>> project = arcwise.load("examples").project
        >>> five = arcwise.workflows.query(project, "VERB", sample=5).value.hold()
        >>> arcwise.workflows.frequencies(project, five, "upos").value["VERB"]
        5
        """
        return HeldMatches(self._query, list(self._parts))


def query(
    project: Project,
    formula: str | Query,
    *,
    limit: int | None = None,
    sample: int | None = None,
    seed: int | None = None,
    empty_nodes: bool = False,
    every_way: bool = False,
    explain_no_match: bool = True,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[MatchStream]:
    """The words at which a formula holds, as a stream of `Match` objects.

    Args:
        project: The treebank, and the rules whose definitions may be used.
        formula: The formula.
        limit: Stop after so many matches.
        sample: Take so many matches at random.
        seed: Makes the sample repeatable.
        empty_nodes: Whether empty nodes can match too.
        every_way: Whether each way in which the formula holds is a match, and not each word.
        explain_no_match: Whether to say which condition left no match, if there is none.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples")
    >>> for match in arcwise.workflows.query(project, "VERB & <obj> o:*", limit=2).value:
    ...     print(match.word.form, match.named["o"].form)
    left harbour
    mended nets
    """
    asked, _, diagnostics = parse_question(project, formula, (), empty_nodes, every_way)
    render = _as_they_are if project.corpus.is_loaded else _detached
    sampler = sampler_for(sample, limit, seed)
    search = Search(asked, render, (), limit, sampler, explains_no_match=explain_no_match)
    run = SearchRun(search, project.corpus, execution)
    return Result(MatchStream(asked, searched(run, project, diagnostics)), diagnostics)


def count(
    project: Project,
    formula: str | Query,
    *,
    limit: int | None = None,
    sample: int | None = None,
    seed: int | None = None,
    empty_nodes: bool = False,
    every_way: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[int]:
    """The number of words at which a formula holds.

    Args:
        project: The treebank, and the rules whose definitions may be used.
        formula: The formula.
        limit: Stop counting at this number.
        sample: Take so many matches at random.
        seed: Makes the sample repeatable.
        empty_nodes: Whether empty nodes can match too.
        every_way: Whether each way in which the formula holds is a match, and not each word.
        execution: How the work runs.

    >>> arcwise.workflows.count(arcwise.Project.open("examples"), "lemma=be").value
    3
    """
    asked, _, diagnostics = parse_question(project, formula, (), empty_nodes, every_way)
    search = Search(
        asked, count_hits, (), limit, sampler_for(sample, limit, seed), only_counts=True
    )
    run = SearchRun(search, project.corpus, execution)
    return Result(sum(searched(run, project, diagnostics)), diagnostics)


def why_no_match(
    project: Project, formula: str | Query, *, execution: Execution = DEFAULT_EXECUTION
) -> Result[str | None]:
    """The condition at which the last words dropped out; or None, if the formula has a match.

    Args:
        project: The treebank, and the rules whose definitions may be used.
        formula: The formula.
        execution: How the work runs.

    >>> arcwise.workflows.why_no_match(arcwise.Project.open("examples"), "X & <obj>").value
    'no match: the first condition, X, holds nowhere'
    """
    asked, _, diagnostics = parse_question(project, formula)
    run = SearchRun(Search(asked, len), project.corpus, execution)
    if sum(searched(run, project, diagnostics)):
        return Result(None, diagnostics)
    return Result(empty_results.explain_no_match(asked, run.totals.partial_matches), diagnostics)


def export(
    project: Project,
    formula: str | Query,
    *,
    format: str | None = None,
    file_name: str = "",
    show: str | Sequence[str] = (),
    sort: str | Sequence[str] = (),
    context: int | None = None,
    width: int | None = None,
    enhanced: bool = False,
    rows: str | Sequence[str] = (),
    colour: bool = False,
    limit: int | None = None,
    sample: int | None = None,
    seed: int | None = None,
    empty_nodes: bool = False,
    every_way: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Iterator[bytes]]:
    """The matches of a formula as a concordance, a table, CoNLL-U or drawings: a stream of bytes.

    Args:
        project: The treebank, and the rules whose definitions may be used.
        formula: The formula.
        format: One of those of `arcwise query`. By default, the one that `file_name` asks for.
        file_name: The name that the result will have, if any.
        show: Keys whose values are shown with each match.
        sort: Keys to sort by, or `left` or `right` for a context. Each may have `desc` after it.
        context: How many characters a concordance shows on either side. By default 40, or with a
            width as many as fit.
        width: How many cells of a terminal a line of a concordance may take. By default, any.
        enhanced: Whether drawings have enhanced arcs and empty nodes.
        rows: What else drawings show, such as `"lemma,gloss,feats,translation"`.
        colour: Whether to use the terminal's colours.
        limit: Stop after so many matches, once they are sorted. By default, a page of drawings
            stops when full.
        sample: Take so many matches at random.
        seed: Makes the sample repeatable.
        empty_nodes: Whether empty nodes can match too.
        every_way: Whether each way in which the formula holds is a match, and not each word.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples")
    >>> b"".join(arcwise.workflows.export(project, "lemma=be", format="csv").value).split()[:2]
    [b'file,line,sent_id,word,form', b'examples/english.conllu,82,en-07,3,was']
    """
    format = format or format_named_by(file_name, MATCH_FORMATS)
    require_format(format, MATCH_FORMATS)
    if show and format == "conllu":
        raise ArcwiseError("CoNLL-U output is whole sentences, with no place for --show")
    require_width(width)
    drawn_rows = parse_rows(rows, project.corpus.columns)
    if drawn_rows and format not in DRAWINGS:
        raise ArcwiseError(f"only a drawing has rows: use one of the formats {', '.join(DRAWINGS)}")

    written = written_keys(sort)
    sort_texts = texts_to_parse(written)
    show_texts = [show] if isinstance(show, str) else show
    key_texts = [*show_texts, *sort_texts]
    asked, keys, diagnostics = parse_question(project, formula, key_texts, empty_nodes, every_way)
    shown_keys = keys[: len(keys) - len(sort_texts)]
    order = sort_keys(written, keys[len(shown_keys) :])
    if isinstance(asked, SortedMatches):
        order += asked.sort_keys

    is_capped = format in ("html", "svg") and limit is None and sample is None
    if is_capped:
        limit = limits.DIAGRAMS
    renderer = MatchRenderer(
        format, shown_keys, context, width, enhanced, drawn_rows, colour, file_name
    )
    sorted_output = SortedOutput(renderer, order, limit, is_capped)
    search = Search(
        asked,
        renderer.render,
        keys,
        limit,
        sampler_for(sample, limit, seed),
        counts_sentences=True,
        fills_one_page=is_capped,
    )
    if order:
        # Any match may come first, so the limit has to wait until all have been seen.
        search = replace(
            search,
            render=sorted_output.render,
            limit=None,
            sampler=sampler_for(sample, None, seed),
            fills_one_page=False,
        )
    run = SearchRun(search, project.corpus, execution)

    def chunks() -> Iterator[bytes]:
        parts = searched(run, project, diagnostics)
        if order:
            parts = sorted_output.parts(parts, run)
        yield from renderer.join(parts, asked.text, run.summary)
        if run.shown:
            diagnostics.extend(empty_rows(drawn_rows, renderer.rows_drawn))
        if is_capped and (run.shown < run.totals.matches or not run.is_complete):
            drawn = "match is" if run.shown == 1 else f"{run.shown:,} matches are"
            message = f"only the first {drawn} drawn; --limit sets another number"
            diagnostics.append(Diagnostic.note("truncated", message))

    return Result(chunks(), diagnostics)


def match_frame(project: Project, query: Query, show: Sequence[str]) -> "Result[pl.DataFrame]":
    """The rows that `export` gives in a data format, as one frame."""
    import polars as pl

    asked, keys, diagnostics = parse_question(project, query, show)
    run = SearchRun(
        Search(asked, partial(frame, show=keys), keys), project.corpus, DEFAULT_EXECUTION
    )
    return Result(pl.concat(searched(run, project, diagnostics)), diagnostics)


def stats(
    project: Project,
    *,
    by: str | Sequence[str] = (),
    where: str = "*",
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Stats]:
    """Sizes, lengths, tags, relations and non-projectivity.

    Args:
        project: The treebank, and the rules whose definitions may be used.
        by: Keys. Each combination of their values gets figures of its own.
        where: Only the words at which this formula holds count, and their sentences.
        execution: How the work runs.

    >>> arcwise.workflows.stats(arcwise.Project.open("examples")).value.groups["all"]["sentences"]
    23
    """
    asked, keys, diagnostics = parse_question(project, where, by)
    search = Search(asked, partial(count_measures, keys=keys), keys)
    counts = searched(SearchRun(search, project.corpus, execution), project, diagnostics)
    return Result(Stats([key.label for key in keys], counts), diagnostics)


def searched(
    run: SearchRun[Rendered], project: Project, diagnostics: list[Diagnostic]
) -> Iterator[Rendered]:
    """The run's results. After the last, what it has to say is added to `diagnostics`."""
    yield from run
    diagnostics += run.diagnostics() + skipped_sentences(project.corpus)


def sampler_for(size: int | None, limit: int | None, seed: int | None) -> Sampler | None:
    """What draws a sample of this size, if one is asked for."""
    if size is None:
        return None
    # The first few of a larger sample would favour the start of the corpus.
    return Sampler(size if limit is None else min(size, limit), seed)


def _as_they_are(hits: Hits) -> Hits:
    return hits


def _detached(hits: Hits) -> Hits:
    return detached([hits])
