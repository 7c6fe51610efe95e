"""`arcwise rules`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from arcwise.display.formats import TEXT
from arcwise.display.tables import Table
from arcwise.display.text import escape_lines
from arcwise.shell.arguments import CHECKS_HELP, Options, Parser, add_rules
from arcwise.shell.terminal import standard_output, tell_all
from arcwise.treebank import defaults

if TYPE_CHECKING:
    from arcwise.logic.language.ruleset import Rules


def declare(parser: Parser) -> None:
    """List rules, or explain one.

    arcwise rules tree
    arcwise rules too-many-subjects
    """
    parser.add_argument("name", nargs="?", metavar="NAME", help="a rule, a pack or a rule file")
    add_rules(parser, CHECKS_HELP)
    parser.add_argument("--format", choices=[TEXT, "markdown"])


def run(options: Options) -> int:
    from arcwise.check import manual
    from arcwise.logic.language.packs import pack_names, rule_file
    from arcwise.project import Project
    from arcwise.settings import Settings
    from arcwise.workflows import find_rule

    name = options.name
    asked = options.rules
    if name and (name in pack_names() or name.endswith(".rules")):
        asked = [name]
        name = None
    sources = asked or Settings.find().rules or [defaults.CHECK_RULES]
    project = Project(named_rules=sources)
    output = standard_output()
    if name:
        output.lines(map(escape_lines, manual.description(find_rule(project, name).value)))
    elif options.format == "markdown":
        for source in sources:
            page = manual.reference_page(source, rule_file(source), project.rules.active)
            output.lines(map(escape_lines, page))
    else:
        output.lines(_listing(project.rules, output.colour))
        if not asked:
            output.lines(["", f"packs: {', '.join(pack_names())}"])
    tell_all(project.rules.diagnostics)
    return 0


def _listing(rules: "Rules", colour: bool) -> Iterator[str]:
    from arcwise.check.manual import kind_of

    rows = [[rule.name, kind_of(rule), rule.summary] for rule in rules.active]
    return Table([["rule", "kind", "message"], *rows], text_columns=3).lines(colour)
