"""What could be typed next in the shell: dot commands and file names, and else formulas."""

import os
import re
from collections.abc import Iterator
from glob import escape, glob

from arcwise.completion import Offer, Scope, Suggestion, complete_formula, complete_input, fitting
from arcwise.logic.language.packs import pack_names
from arcwise.shell.repl.commands import COMMANDS
from arcwise.shell.repl.registry import Takes

_COMMAND_NAME = re.compile(r"\s*\.\w*")
_COMMAND_AND_ARGUMENTS = re.compile(r"\s*(\.\w+)!?\s+(.*)", re.DOTALL)
_OPEN_FILE_NAME = re.compile(r'(?:\buse\s+|\bfile\s*\(\s*)"([^"]*)$')


def complete(text: str, scope: Scope) -> list[Suggestion]:
    """For the text before the cursor. The scope's names are those of the last result."""
    if _COMMAND_NAME.fullmatch(text):
        return fitting(((name, each.summary) for name, each in COMMANDS.items()), text.lstrip())
    if dotted := _COMMAND_AND_ARGUMENTS.match(text):
        return _complete_arguments(dotted[1], dotted[2], scope)
    if file := _OPEN_FILE_NAME.search(text):
        return fitting(_files(file[1]), file[1])
    if text.lstrip().startswith("&"):
        return complete_formula(text.lstrip()[1:], "query", scope)
    return complete_input(text, scope._replace(names=()))


def _complete_arguments(name: str, text: str, scope: Scope) -> list[Suggestion]:
    takes = COMMANDS[name].takes if name in COMMANDS else Takes.NOTHING
    last_word = re.split(r"\s", text)[-1]
    if name == ".explain":
        # The place comes before the formula.
        text = re.sub(r"^\S*\s*", "", text)
    if name == ".draw" and text and last_word == text and not text.isdecimal():
        return fitting(((sent_id, "") for sent_id, _ in scope.inventory.values("sent.id")), text)
    match takes:
        case Takes.FORMULA:
            return complete_formula(text, "query", scope)
        case Takes.KEYS:
            return complete_formula(text, "keys", scope)
        case Takes.COMMAND:
            return fitting(
                ((other[1:], each.summary) for other, each in COMMANDS.items()), last_word
            )
        case Takes.RULES:
            packs = [(pack, "pack") for pack in pack_names()]
            rules = [(rule, "rule") for rule in scope.rules.by_name]
            return fitting([*packs, *rules, *_files(last_word)], last_word)
        case Takes.FILE:
            return fitting(_files(last_word), last_word)
    return []


def _files(partial: str) -> Iterator[Offer]:
    """Each keeps the beginning as it was typed, with any `~`."""
    expanded = os.path.expanduser(partial)
    for path in sorted(glob(f"{escape(expanded)}*")):
        text = partial + path[len(expanded) :]
        yield text + os.sep if os.path.isdir(path) else text, ""
