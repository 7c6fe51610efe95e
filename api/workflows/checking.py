"""The workflow that checks a treebank against guidelines."""

import os
from dataclasses import replace

import numpy as np

from arcwise.check.baseline import Baseline, Coverage
from arcwise.check.failures import CheckQuery
from arcwise.check.report import Report
from arcwise.check.standing import standing_rules
from arcwise.display.text import counted
from arcwise.logic.language.ruleset import Rules
from arcwise.project import FilePath, Project
from arcwise.query.held_matches import HeldMatches
from arcwise.settings import split_names
from arcwise.treebank import defaults
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ReadError
from arcwise.treebank.file_names import shown_name
from arcwise.treebank.reading.sources import STDIN
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution
from arcwise.workflows.result import Result
from arcwise.workflows.rules_in_use import (
    Names,
    nothing_to_run,
    require_one_settings_file,
    selected_rules,
)


def check(
    project: Project,
    *,
    select: Names = (),
    ignore: Names = (),
    strict: bool | None = None,
    baseline: FilePath | None = None,
    use_baseline: bool = True,
    update_baseline: bool = False,
    fix: bool = False,
    with_sentences: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Report]:
    """Finds where the treebank breaks the project's checks. A malformed line is a finding too.

    Args:
        project: The treebank, the settings and the rules. With no rules, the pack `ud` is used.
        select: Run only these checks, in place of those that the settings select.
        ignore: Do not run these, nor those that the settings ignore.
        strict: Whether warnings fail the run too. By default, as the settings say.
        baseline: A file of known findings, which are left out. By default, that of the settings.
        use_baseline: False reports the known findings too.
        update_baseline: Whether to record the findings in the baseline, as known from now on.
        fix: Whether first to run, in place, the repairs that name one of the checks.
        with_sentences: Whether each finding carries the text of its sentence.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples", rules="examples/house.rules")
    >>> _ = arcwise.workflows.check(project, baseline="known.json", update_baseline=True)
    >>> arcwise.workflows.check(project, baseline="known.json").value.summary
    '0 errors and 0 warnings in 23 sentences; 1 in the baseline'
    """
    from arcwise.check.findings import Findings

    rules = _rules_to_run(project, select, ignore)
    every_check = (*standing_rules().checks, *rules.checks)
    checks = [check for check in every_check if check.name not in rules.switched_off]
    known = None
    if use_baseline or update_baseline:
        known = _baseline(project, baseline, update_baseline)

    # Nothing is changed until all the options have proved sound.
    diagnostics = list(rules.diagnostics)
    if fix:
        diagnostics += _fix(project, rules, execution)
    corpus = project.corpus.lenient(keeps_blemished=True)
    findings = Findings(rules, corpus, execution, with_sentences=with_sentences)
    if not corpus.is_loaded:
        _require_sentences(project, findings.files)
    if known and update_baseline:
        coverage = Coverage(findings.files, {check.name for check in checks})
        content, count = known.updated(findings, coverage)
        with project.files.writing(known.path, may_replace=[known.path]) as stream:
            stream.write(content)
        message = f"wrote {counted(count, 'finding')} to {known.path}"
        diagnostics.append(Diagnostic.note("baseline-updated", message))
        known = Baseline(known.path)
    if strict is None:
        strict = project.settings.strict
    return Result(Report(findings, checks, known, strict), diagnostics)


def matches_of(report: Report, project: Project) -> HeldMatches | None:
    """The findings in a loaded project as matches, to draw, group and explain like any others.

    None unless just one check ran, and that is a formula: the findings of several have no one set
    of names.
    """
    standing = standing_rules()
    checks = [check for check in report.checks.values() if check not in standing.checks]
    if len(checks) != 1 or checks[0].violation is None:
        return None
    query = CheckQuery(checks[0], project.corpus.columns, project.rules.defined)
    reported = {
        f"{finding.file}:{finding.node.line}"
        for finding in report
        if finding.node and finding.rule == checks[0].name
    }
    parts = [
        hits.take(np.array([place in reported for place in hits.places], bool))
        for hits in project.corpus.map(query.run)
    ]
    return HeldMatches(query, parts)


def _rules_to_run(project: Project, select: Names, ignore: Names) -> Rules:
    require_one_settings_file(project)
    if not project.named_rules and not project.settings.rules:
        settings = replace(project.settings, rules=(defaults.CHECK_RULES,))
        project = replace(project, settings=settings)
    standing = standing_rules().by_name
    rules = selected_rules(project, select, ignore, also=standing)
    # Selecting only standing checks is a way to ask whether the files can be read at all.
    selects_standing = not standing.keys().isdisjoint(
        split_names(select) or project.settings.select
    )
    if not rules.checks and not selects_standing:
        raise nothing_to_run("check", rules)
    return rules


def _baseline(project: Project, named: FilePath | None, is_updated: bool) -> Baseline | None:
    path = os.fspath(named) if named else project.settings.baseline
    if path is None and is_updated:
        path = project.settings.usual_baseline
    if path is None:
        return None
    project.files.add_inputs([path])
    if is_updated:
        project.files.require_may_write(path, may_replace=[path])
    return Baseline(path, may_be_new=is_updated)


def _fix(project: Project, rules: Rules, execution: Execution) -> list[Diagnostic]:
    """Runs, in place, the repairs that name one of the checks, and says what they did."""
    from arcwise.workflows.repairing import run_repairs

    checks = {check.name for check in rules.checks}
    # Selecting a check selects its repairs with it, so only `ignore` keeps one from running.
    repairs = [
        rule
        for rule in rules.schedule
        if checks & set(rule.fixes) and rule.name not in rules.ignored
    ]
    if not repairs:
        message = "no repair among these rules fixes one of the checks; for ud, add --rules tidy"
        return [Diagnostic("nothing-to-fix", message)]
    # The check that follows reports the malformed sentences, so they need no word here.
    readable = replace(project, corpus=project.corpus.lenient(keeps_blemished=False))
    rewriting = run_repairs(readable, repairs, execution, diagnostics=[])
    rewriting.write_in_place()
    summary = rewriting.summary
    lines = [*summary.by_rule(), *summary.passed_over(), f"changed {summary.share_changed}"]
    return [Diagnostic.note("fixed", "\n".join(lines))]


def _require_sentences(project: Project, files_with_sentences: set[str]) -> None:
    """Checking nothing must not pass for checking, so each path has to hold a sentence."""
    filled: set[str] = set()
    for source in project.corpus.sources:
        if shown_name(source.name) in files_with_sentences:
            filled.update(source.found_under)
    for path in project.paths:
        if path not in filled:
            name = "<stdin>" if path == STDIN else path
            raise ReadError(name, None, "there are no sentences to check")
