"""The workflows about rule files themselves."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from arcwise.check.examples import (
    Example,
    check_failures,
    claim_kinds,
    companion,
    read_examples,
    require_known_rules,
)
from arcwise.check.standing import UNUSED_BASELINE_ENTRY
from arcwise.logic.language.packs import pack_names, rule_file
from arcwise.logic.language.rules import Rule
from arcwise.logic.language.ruleset import Rules
from arcwise.project import FilePath, Project, flat_paths
from arcwise.repair.examples import repair_failures
from arcwise.treebank import defaults
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.cancellation import raise_if_cancelled
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution
from arcwise.treebank.spelling import did_you_mean
from arcwise.workflows.result import Result


@dataclass
class ExampleResults:
    examples: int = 0
    failed: int = 0  # examples
    rules_without_examples: int = 0  # those that lack one of either kind
    problems: list[str] = field(default_factory=list)  # each with its file and line


def run_examples(
    *sources: FilePath, execution: Execution = DEFAULT_EXECUTION
) -> Result[ExampleResults]:
    """Runs the sentences in each rule file's companion .conllu.

    The result has the numbers of `examples`, of those that `failed` and of
    `rules_without_examples`, and a line for each of the `problems`.

    Args:
        sources: Rule files, and the names of packs.
        execution: Can cancel the work, which always happens in this process.

    >>> arcwise.workflows.run_examples("examples/house.rules").value
    ExampleResults(examples=8, failed=0, rules_without_examples=0, problems=[])
    """
    results = ExampleResults()
    diagnostics: list[Diagnostic] = []
    for file in map(rule_file, flat_paths(sources)):
        rules = Project(named_rules=file).rules
        diagnostics += rules.diagnostics
        examples = read_examples(companion(file))
        for example in examples:
            raise_if_cancelled(execution.cancellation)
            require_known_rules(example, rules)
            failures = [*check_failures(example, rules), *repair_failures(example, rules)]
            results.problems += [f"{example.file}:{example.line}: {each}" for each in failures]
            results.examples += 1
            if failures:
                results.failed += 1
        gaps = list(_missing_examples(file, rules, examples))
        results.problems += gaps
        results.rules_without_examples += len(gaps)
    return Result(results, diagnostics)


def _missing_examples(file: str, rules: Rules, examples: list[Example]) -> Iterator[str]:
    claimed = {(claim.rule, claim.kind) for example in examples for claim in example.claims}
    for rule in rules.by_name.values():
        # An example has no baseline, so that standing rule cannot have any.
        if rule.file != file or rule.name == UNUSED_BASELINE_ENTRY:
            continue
        missing = [kind for kind in claim_kinds(rule) if (rule.name, kind) not in claimed]
        if missing:
            yield f"{file}:{rule.line}: {rule.name} has no example that it {' or '.join(missing)}"


def find_rule(project: Project, name: str) -> Result[Rule]:
    """A check, a repair or a group: one of the project's, or else one of any pack.

    It has a `name`, a `summary`, its `notes` and `source` as written, and a `file` and `line`.

    Args:
        project: The rules to look in first.
        name: The rule's name.

    >>> arcwise.workflows.find_rule(arcwise.Project(), "leaf-cc").value.severity
    'error'
    """
    # The pack that checks use by default is the likeliest home.
    packs = sorted(pack_names(), key=lambda pack: pack != defaults.CHECK_RULES)
    known = set(packs)
    for candidate in (project, *map(project.with_rules, packs)):
        rules = candidate.rules.by_name | candidate.rules.groups
        if name in rules:
            return Result(rules[name], list(project.rules.diagnostics))
        known |= rules.keys()
    raise ArcwiseError(f"no rule or pack is called {name}{did_you_mean(name, known)}")
