"""`arcwise test`."""

from arcwise.display.text import counted, escape_lines
from arcwise.shell.arguments import Options, Parser
from arcwise.shell.terminal import standard_output, tell_all


def declare(parser: Parser) -> None:
    """Run the examples in a rule file's companion .conllu. Exits 1 if any fails.

    arcwise test house.rules
    """
    parser.add_argument("rules", nargs="+", metavar="FILE_OR_PACK")
    parser.add_argument("--strict", action="store_true", help="fail if a rule lacks examples")


def run(options: Options) -> int:
    from arcwise.workflows import run_examples

    result = run_examples(*options.rules)
    tell_all(result.diagnostics)
    found = result.value
    summary = f"{counted(found.examples, 'example')}, {found.failed:,} failed"
    if found.rules_without_examples:
        summary += f"; {counted(found.rules_without_examples, 'rule')} short of examples"
    standard_output().lines([*map(escape_lines, found.problems), summary])
    has_failed = found.failed or (options.strict and found.rules_without_examples)
    return 1 if has_failed else 0
