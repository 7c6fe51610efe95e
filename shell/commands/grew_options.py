"""The options by which a command takes one of Grew's requests."""

import os
from typing import TYPE_CHECKING

from arcwise.shell.arguments import Options, Parser
from arcwise.shell.terminal import standard_output, tell, tell_all
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    from arcwise.project import Project
    from arcwise.query.grew_query import GrewQuery


def add_grew(parser: Parser) -> None:
    group = parser.add_argument_group("Grew's requests")
    group.add_argument(
        "--grew", action="store_true", help="FORMULA is a Grew request, or a file with one"
    )
    group.add_argument(
        "--grew-config",
        choices=defaults.GREW_CONFIGS,
        default=defaults.GREW_CONFIGS[0],
        help="whether @ in a label starts its deep feature (default: %(default)s, which says so)",
    )
    group.add_argument(
        "--show-formula", action="store_true", help="print the request as a formula, and stop"
    )


def asked_for(options: Options, project: "Project") -> "str | GrewQuery":
    """The formula; or the request, which shows itself to be one even with no --grew."""
    from arcwise.logic.language.inputs import is_grew_request, is_request_file

    formula: str = options.formula
    if options.grew and os.path.exists(formula) and any(map(is_request_file, options.paths)):
        raise ArcwiseError("the request comes first, and the treebank after it")
    if not (options.grew or is_grew_request(formula) or is_request_file(formula)):
        return formula

    from pathlib import Path

    from arcwise.workflows import grew_request

    # No request is the name of a file, so this takes a file with any ending.
    request = Path(formula) if os.path.isfile(formula) else formula
    result = grew_request(project, request, config=options.grew_config)
    tell_all(result.diagnostics)
    return result.value


def show_formula(options: Options) -> int:
    from arcwise.project import Project

    asked = asked_for(options, Project())
    if isinstance(asked, str):
        standard_output().data([f"{asked}\n".encode()])
        return 0
    standard_output().data([f"{asked.formula}\n".encode()])
    tell("with --all --empty-nodes, this formula counts as the request does")
    return 0
