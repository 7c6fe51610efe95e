"""The dot commands that run rules."""

from collections.abc import Sequence

from arcwise.logic.language.rules import Rule
from arcwise.logic.language.ruleset import RuleSource
from arcwise.shell.repl.registry import Arguments, Takes, dot_command
from arcwise.shell.repl.session import Session


@dot_command(Takes.RULES)
def check(session: Session, arguments: Arguments) -> None:
    """.check [RULE | PACK | FILE]...
    Run checks: by default your own, or else ud
    .check tree
    """
    session.check(*_chosen(session, arguments.words, session.statements.rules.checks))


@dot_command(Takes.RULES)
def repair(session: Session, arguments: Arguments) -> None:
    """.repair [RULE | PACK | FILE]...
    Apply repairs in memory: by default your own
    .repair tidy
    """
    session.repair(*_chosen(session, arguments.words, session.statements.rules.repairs))


def _chosen(
    session: Session, words: list[str], own: Sequence[Rule]
) -> tuple[RuleSource | None, list[str]]:
    """The rules to load, or None for those of the settings; and the names to select among them."""
    rules = session.statements.rules
    if not words:
        return rules if own else None, []
    if all(word in rules.by_name or word in rules.groups for word in words):
        return rules, words
    of_settings = session.history.project.rules
    if all(word in of_settings.by_name or word in of_settings.groups for word in words):
        return None, words
    return words, []


@dot_command()
def undo(session: Session, _: Arguments) -> None:
    """.undo
    Take back the last repair
    """
    session.undo()


@dot_command(needs_treebank=False)
def rules(session: Session, _: Arguments) -> None:
    """.rules
    Show what has been defined
    """
    session.say(*session.statements.texts.values() or ["nothing has been defined"])


COMMANDS = (check, repair, undo, rules)
