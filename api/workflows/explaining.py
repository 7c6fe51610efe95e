"""The workflows that look closely at one sentence."""

import re
from collections.abc import Sequence
from functools import partial

from arcwise.check.failures import CheckQuery, applies_in
from arcwise.check.verdicts import explain_check
from arcwise.display.formats import DRAWINGS, require_format
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.keywords import FACTS
from arcwise.logic.language.rules import Check
from arcwise.project import Project
from arcwise.query.drawings import cards, empty_rows, parse_rows
from arcwise.query.explain import Explanation
from arcwise.query.hits import Hits, Query, detached
from arcwise.query.places import Located, locate, only_one
from arcwise.treebank import defaults
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution
from arcwise.treebank.shard import Shard
from arcwise.workflows.reading import one_pass
from arcwise.workflows.result import Result
from arcwise.workflows.rules_in_use import Question, parse_question, usable_rules

RULE_NAME = re.compile(r"[\w.-]+")


def explain(
    project: Project,
    formula: str | Query,
    at: str | Hits,
    *,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Explanation]:
    """Why a formula holds at a word or does not; or why a check reports the word or does not.

    Args:
        project: The treebank and the rules. With no rules, a check is looked for in the pack `ud`.
        formula: A formula, or the name of a check.
        at: `SENT_ID:WORD` or `FILE:LINE`.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples", rules="examples/house.rules")
    >>> arcwise.workflows.explain(project, "det-agrees", "en-13:2").value.holds
    True
    """
    query, _, diagnostics = _subject(project, formula)
    check = query.check if isinstance(query, CheckQuery) else None
    place = at if isinstance(at, str) else None
    # One pass answers both questions, since a pipe cannot be read twice.
    work = partial(_survey, place, check)
    surveys = list(one_pass(project.corpus, work, execution, diagnostics))
    if isinstance(at, str):
        located = only_one((found for found, _ in surveys), at)
        if located.is_whole_sentence:
            raise ArcwiseError(f"say which word: {at}:1 is the first")
        word = located.at
    else:
        word = detached([at])
    if check is None:
        return Result(Explanation(query.written, word), diagnostics)
    return Result(explain_check(check, word, any(applies for _, applies in surveys)), diagnostics)


def _subject(project: Project, formula: str | Query) -> Question:
    if isinstance(formula, Query):
        return parse_question(project, formula)
    name = formula.strip()
    if RULE_NAME.fullmatch(name) and name not in FACTS:
        if not project.rules.by_name and not project.rules.defined:
            project = project.with_rules(defaults.CHECK_RULES)
        rules = usable_rules(project)
        check = rules.by_name.get(name)
        if isinstance(check, Check):
            return Question(CheckQuery(check), [], list(rules.diagnostics))
    return parse_question(project, formula, empty_nodes=True)


def _survey(place: str | None, check: Check | None, shard: Shard) -> tuple[Located | None, bool]:
    """What the shard has at the place, and whether it makes the check apply."""
    located = None if place is None else locate(place, shard)
    return located, check is not None and applies_in(check, Checker(shard))


def draw(
    project: Project,
    at: str | Hits,
    *,
    format: str = "tree",
    enhanced: bool = False,
    rows: str | Sequence[str] = (),
    colour: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[str]:
    """One sentence as a drawing.

    Args:
        project: The treebank.
        at: `SENT_ID`; or `SENT_ID:WORD` or `FILE:LINE`, to mark that word.
        format: `tree`, `svg`, `tikz` or `html`.
        enhanced: Whether enhanced arcs and empty nodes are drawn too.
        rows: What else is shown, such as `"lemma,gloss,feats,translation"`.
        colour: Whether a `tree` uses the terminal's colours.
        execution: How the work runs.

    >>> arcwise.workflows.draw(arcwise.Project.open("examples"), "en-01", format="svg").value[:4]
    '<svg'
    """
    from arcwise.display.drawings.rendering import drawing_lines

    require_format(format, DRAWINGS)
    drawn_rows = parse_rows(rows, project.corpus.columns)
    diagnostics: list[Diagnostic] = []
    if isinstance(at, str):
        found = one_pass(project.corpus, partial(locate, at), execution, diagnostics)
        located = only_one(found, at)
        title = at
    else:
        located = Located(at)
        (title,) = at.sent_ids.texts()
    (card,) = cards(located.at, (), enhanced, drawn_rows, marked=not located.is_whole_sentence)
    diagnostics += empty_rows(drawn_rows, card.row_labels)
    return Result("\n".join(drawing_lines([card], format, colour, title)), diagnostics)
