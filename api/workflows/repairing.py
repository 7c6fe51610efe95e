"""The workflow that rewrites a treebank by rules."""

from collections.abc import Sequence
from functools import partial

from arcwise.logic.language.rules import Repair
from arcwise.project import Project
from arcwise.repair.outcome import Outcome
from arcwise.repair.rule_effects import RuleEffects
from arcwise.repair.seams import repaired
from arcwise.repair.summary import EditSummary
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution
from arcwise.workflows.reading import OtherTreebank, one_pass, other_corpus, read_words
from arcwise.workflows.result import Result
from arcwise.workflows.rewriting import Rewriting
from arcwise.workflows.rules_in_use import (
    Names,
    nothing_to_run,
    require_one_settings_file,
    selected_rules,
)


def repair(
    project: Project,
    *,
    select: Names = (),
    ignore: Names = (),
    gold: OtherTreebank | None = None,
    whole_labels: bool = False,
    detailed: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Rewriting]:
    """Runs the project's repairs. No file changes until the result is written.

    Args:
        project: The treebank, the settings and the rules.
        select: Run only these repairs, in place of those that the settings select.
        ignore: Do not run these, nor those that the settings ignore.
        gold: The right trees. The summary then has the words that each rule fixed and broke.
        whole_labels: Whether a relation agrees with `gold` only if its subtype does too.
        detailed: Whether to keep a record of each edit.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples/gaelic.conllu", rules="cosub-depictive")
    >>> rewriting = arcwise.workflows.repair(project).value
    >>> with project.writing("depictive.conllu", is_treebank=True) as stream:
    ...     stream.writelines(rewriting.chunks())
    >>> rewriting.summary.share_changed
    '1 of 8 sentences'
    """
    if not project.named_rules:
        require_one_settings_file(project)
        if not project.settings.rules:
            raise ArcwiseError("name the repairs with --rules: a file, or a pack such as tidy")
    rules = selected_rules(project, select, ignore)
    if not rules.repairs:
        raise nothing_to_run("repair", rules)
    diagnostics = list(rules.diagnostics)
    effects = None
    if gold is not None:
        effects = _effects(project, gold, whole_labels, execution, diagnostics)
    rewriting = run_repairs(project, rules.repairs, execution, diagnostics, detailed, effects)
    return Result(rewriting, diagnostics)


def run_repairs(
    project: Project,
    repairs: Sequence[Repair],
    execution: Execution,
    diagnostics: list[Diagnostic],
    detailed: bool = False,
    effects: RuleEffects | None = None,
) -> Rewriting:
    """The part of `repair` that comes after the choice of rules, which `check` makes otherwise."""
    each_shard = partial(one_pass, project.corpus, execution=execution, diagnostics=diagnostics)
    conclude = partial(Outcome.of, detailed=detailed or effects is not None)
    outcomes = repaired(each_shard, repairs, conclude)
    return Rewriting(project, outcomes, EditSummary([each.name for each in repairs], effects))


def _effects(
    project: Project,
    gold: OtherTreebank,
    whole_labels: bool,
    execution: Execution,
    diagnostics: list[Diagnostic],
) -> RuleEffects:
    corpus = project.corpus
    if not corpus.is_loaded and not all(source.is_file for source in corpus.sources):
        raise ArcwiseError("--gold reads the input twice, so the input has to be a file")
    gold_words = read_words(other_corpus(project, gold), execution, diagnostics)
    # The pass that repairs says what it left out, so this one need not.
    words = read_words(corpus, execution, diagnostics=[])
    return RuleEffects(gold_words, words, whole_labels=whole_labels)
