"""The workflow that scores a parser's output."""

from typing import TYPE_CHECKING

import numpy as np

from arcwise.compare.scoring import Scores
from arcwise.compare.words import TAG_COLUMNS, Words
from arcwise.project import Project
from arcwise.treebank.arrays import Mask, marked
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution, in_this_process
from arcwise.workflows.reading import OtherTreebank, other_corpus, read_words
from arcwise.workflows.result import Result

if TYPE_CHECKING:
    from arcwise.query.hits import Hits


def score(
    project: Project,
    *systems: OtherTreebank,
    where: str | None = None,
    whole_labels: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[list[Scores]]:
    """The CoNLL 2018 scores of one system or more against a gold treebank.

    Args:
        project: The gold treebank, and the rules whose definitions `where` may use.
        systems: Each system's output, as a path or a project.
        where: Only the gold words at which this formula holds count.
        whole_labels: Whether a relation is right only if its subtype is too.
        execution: How the work runs. Scoring always uses threads.

    >>> gold = arcwise.Project.open("examples/english.conllu")
    >>> (scores,) = arcwise.workflows.score(gold, "examples/english.conllu").value
    >>> scores["LAS"]
    100.0
    """
    corpora = [other_corpus(project, system) for system in systems]
    diagnostics: list[Diagnostic] = []
    chosen = None
    if where:
        gold, chosen = _words_and_matches(project, where, execution, diagnostics)
    else:
        gold = read_words(project.corpus, execution, diagnostics, TAG_COLUMNS)
    scores = []
    for corpus in corpora:
        system = read_words(corpus, execution, diagnostics, TAG_COLUMNS)
        scores.append(Scores(gold, system, chosen, whole_labels=whole_labels))
    return Result(scores, diagnostics)


def _words_and_matches(
    project: Project, formula: str, execution: Execution, diagnostics: list[Diagnostic]
) -> tuple[Words, Mask]:
    # Most runs have no formula, and these imports would be a third of their time.
    from arcwise.query.search import Search, SearchRun
    from arcwise.workflows.querying import searched
    from arcwise.workflows.rules_in_use import parse_question

    def render(hits: "Hits") -> tuple[Words, Mask]:
        return Words.of(hits.shard, TAG_COLUMNS), marked(hits.nodes, hits.shard.graph.word_count)

    question = parse_question(project, formula)
    diagnostics += question.diagnostics
    run = SearchRun(Search(question.query, render), project.corpus, in_this_process(execution))
    words, masks = zip(*searched(run, project, diagnostics), strict=True)
    return Words.joined(words), np.concatenate(masks)
