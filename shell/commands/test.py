"""`arcwise test`."""

from argparse import Namespace

from arcwise.check.baseline import UNUSED_ENTRY
from arcwise.check.examples import (
    check_failures,
    companion,
    kinds_for,
    read_examples,
    require_known,
)
from arcwise.display.text import counted, escape_lines
from arcwise.logic.language.packs import rule_file
from arcwise.logic.language.ruleset import Rules
from arcwise.repair.examples import repair_failures
from arcwise.shell.terminal import output_to


def run(options: Namespace) -> int:
    lines = []
    total = 0
    failed = 0
    untested = 0
    for file in map(rule_file, options.rules):
        rules = Rules(file)
        examples = read_examples(companion(file))
        for example in examples:
            require_known(example, rules)
            failures = [*check_failures(example, rules), *repair_failures(example, rules)]
            lines += [f"{example.file}:{example.line}: {failure}" for failure in failures]
            total = total + 1
            failed = failed + bool(failures)
        shown = {(claim.rule, claim.kind) for example in examples for claim in example.claims}
        # An example has no baseline, so one standing rule cannot have any.
        for rule in (
            rule
            for rule in rules.by_name.values()
            if rule.file == file and rule.name != UNUSED_ENTRY
        ):
            if missing := [kind for kind in kinds_for(rule) if (rule.name, kind) not in shown]:
                lines.append(
                    f"{file}:{rule.line}: {rule.name} has no example that it {' or '.join(missing)}"
                )
                untested += 1
    summary = f"{counted(total, 'example')}, {failed:,} failed"
    with output_to(None) as output:
        output.lines(
            [
                *map(escape_lines, lines),
                summary + (f"; {counted(untested, 'rule')} short of examples" if untested else ""),
            ]
        )
    return int(bool(failed or (options.strict and untested)))
