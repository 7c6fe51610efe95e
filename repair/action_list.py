"""Runs a repair's actions in order, on the words and values of one way."""

from collections.abc import Sequence

from arcwise.logic.language.rules import Instruction, stand_in
from arcwise.repair.actions import ACTIONS, ROOT_ROW, MissingOperand
from arcwise.repair.draft import Draft
from arcwise.repair.rows import PassedOver, Row

# In operands: a neighbour that does not exist, and the artificial root.
NO_LINE = -1
ROOT_LINE = -2
# For each action of an edit: its words, as lines of the sentence or as names of new words, and its
# texts. A text is None where a capture or a lookup failed.
Operands = Sequence[tuple[Sequence[int | str], Sequence[str | None]]]


class ActionList:
    """A repair's actions, which together make one edit."""

    def __init__(self, instructions: Sequence[Instruction]) -> None:
        self._actions = [ACTIONS[written.verb](written) for written in instructions]

    def apply(self, draft: Draft, operands: Operands) -> None:
        """Runs the actions in order. Give this to `Draft.apply`, which makes it a transaction."""
        new_words: dict[str, Row] = {}
        numbered_values: dict[str, str] = {}
        for action, (lines, texts) in zip(self._actions, operands, strict=True):
            if NO_LINE in lines or None in texts:
                raise MissingOperand
            words = []
            for line in lines:
                if isinstance(line, str):
                    word = new_words[line]
                elif line == ROOT_LINE:
                    word = ROOT_ROW
                else:
                    word = draft.row_as_it_stood(line)
                if draft.is_deleted(word):
                    raise PassedOver("an action needs a word that an earlier one deleted")
                words.append(word)
            values: Sequence[str] = texts  # type: ignore[assignment]
            if numbered_values:
                values = [_filled_in(value, numbered_values) for value in values]
            made = action.apply(draft, words, values)
            if isinstance(made, Row):
                new_words[action.written.new_name] = made
            elif made and action.written.value_name:
                numbered_values[action.written.value_name] = made


def _filled_in(text: str, numbered_values: dict[str, str]) -> str:
    for name, value in numbered_values.items():
        text = text.replace(stand_in(name), value)
    return text
