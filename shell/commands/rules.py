"""`arcwise rules`."""

from argparse import Namespace

from arcwise.check import manual
from arcwise.display.text import escape_lines, table
from arcwise.logic.language.packs import pack_names, rule_file
from arcwise.logic.language.rules import Rule
from arcwise.logic.language.ruleset import Rules
from arcwise.shell.settings import apply_settings
from arcwise.shell.terminal import output_to
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.spelling import did_you_mean


def run(options: Namespace) -> int:
    name = options.name
    asked = bool(options.rules)
    if name and (name in pack_names() or name.endswith(".rules")):
        options.rules = [name]
        name = None
        asked = True
    apply_settings(options)
    sources = options.rules or ["ud"]
    with output_to(None) as output:
        if name:
            output.lines(map(escape_lines, manual.explanation(_find(name, sources))))
        elif options.format == "markdown":
            output.lines(
                escape_lines(line)
                for s in sources
                for line in manual.reference_page(s, rule_file(s))
            )
        else:
            rows = [[rule.name, manual.kind(rule), rule.summary] for rule in Rules(*sources).active]
            output.lines(table([["rule", "kind", "message"], *rows], 3, output.colour))
            output.lines([] if asked else ["", f"packs: {', '.join(pack_names())}"])
    return 0


def _find(name: str, sources: list[str]) -> Rule:
    """Among the project's rules, or else in any pack."""
    known: set[str] = set()
    for group in (sources, *([pack] for pack in pack_names())):
        rules = Rules(*group).by_name
        if name in rules:
            return rules[name]
        known |= rules.keys()
    raise ArcwiseError(
        f"no rule or pack is called {name}{did_you_mean(name, [*known, *pack_names()])}"
    )
