"""The workflow that puts a result in memory into another order."""

from collections.abc import Sequence

from arcwise.project import Project
from arcwise.query.held_matches import HeldMatches
from arcwise.query.search import Search, SearchRun
from arcwise.query.sort_keys import sort_keys, texts_to_parse, written_keys
from arcwise.query.sorting import sorted_matches
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution
from arcwise.workflows.querying import searched
from arcwise.workflows.result import Result
from arcwise.workflows.rules_in_use import parse_question


def sort(
    project: Project,
    matches: HeldMatches,
    by: str | Sequence[str],
    *,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[HeldMatches]:
    """Held matches in the order of some keys. `export` keeps that order, and can sort by itself.

    Args:
        project: The treebank, which is loaded.
        matches: The matches.
        by: Keys, or `left` or `right` for a context. Each may have `desc` after it.
        execution: How the work runs.

    >>> project = arcwise.load("examples").project
    >>> held = arcwise.workflows.query(project, "lemma=be").value.hold()
    >>> by_form = arcwise.workflows.sort(project, held, "form, right").value
    >>> b"".join(arcwise.workflows.export(project, by_form, format="tsv").value).split()[9::5]
    [b'is', b'is', b'was']
    """
    written = written_keys(by)
    if not written:
        raise ArcwiseError("sorting needs a key, such as 'lemma', 'left' or 'right'")
    _, keys, diagnostics = parse_question(project, matches, texts_to_parse(written))
    # This pass finds only the slips in the keys, such as a feature that no word has.
    search = Search(matches, len, keys, explains_no_match=False)
    sum(searched(SearchRun(search, project.corpus, execution), project, diagnostics))
    return Result(sorted_matches(matches, sort_keys(written, keys)), diagnostics)
