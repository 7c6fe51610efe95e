"""An explanation laid out for reading."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arcwise.display.tables import Table
from arcwise.display.text import escape_lines, paint
from arcwise.logic.checker.explanation import Explainer, subformulas
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.logic.language.printer import printed
from arcwise.query.hits import Hits


class Verdict(NamedTuple):
    """What a check does at a word, which takes more than the truth of its formula."""

    check: str
    is_reported: bool
    because: str = ""


class Explanation:
    """Why a formula holds at a word or does not. Printing it shows all.

    Attributes:
        holds: Whether the formula holds there, or the check reports the word.
        reason: The argument, as a tree with `holds`, `text` and `parts`.
        table: For each part of the formula, its truth at each node of the sentence.

    >>> explanation = arcwise.load("examples").explain("VERB & !<obj>", "en-01:3")
    >>> explanation.holds, explanation.reason.text
    (False, 'VERB & !<obj>: part 2 fails at left (3)')
    """

    def __init__(self, formula: s.Formula, at: Hits, verdict: Verdict | None = None) -> None:
        # `at` is one word in a shard that holds only its sentence.
        shard = at.shard
        focus = int(at.nodes[0])
        explainer = Explainer(Checker(shard), focus)
        self.reason = explainer.why(formula, focus, {})
        self.holds = verdict.is_reported if verdict else self.reason.holds
        place = f"{explainer.word(focus)} of sentence {at.sent_ids.texts()[0]}"
        self._conclusion = _conclusion(place, self.holds, verdict)

        nodes = np.argsort(shard.graph.position[:-1])
        self._words = [
            ["▶" if node == focus else "", word_id, form]
            for node, word_id, form in zip(
                nodes.tolist(),
                shard.attributes.text("id").take(nodes).texts(),
                shard.attributes.text("form").take(nodes).texts(),
                strict=True,
            )
        ]
        self.table: dict[str, list[bool]] = {}
        for part in subformulas(formula):
            if not part.free <= explainer.bindings.keys():
                continue
            names = {name: explainer.bindings[name] for name in sorted(part.free)}
            label = printed(part)
            if names:
                given = (f"{name} = {explainer.word(node)}" for name, node in names.items())
                label += f", with {' and '.join(given)}"
            self.table[label] = explainer.truths(part, nodes, names).tolist()

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def lines(self, colour: bool = False) -> Iterator[str]:
        """The parts of the formula, the table of their truths, and the argument.

        Args:
            colour: Whether to use the terminal's colours.

        >>> list(arcwise.load("examples").explain("VERB", "en-01:3").lines())[-2:]
        ['It holds at left (3) of sentence en-01.', '✓ VERB: left (3) has upos VERB']
        """
        for number, label in enumerate(self.table, 1):
            yield escape_lines(f"{number:>3}  {label}")
        yield ""
        rows = [["", "id", "word", *map(str, range(1, len(self.table) + 1))]]
        for word, *truths in zip(self._words, *self.table.values(), strict=True):
            rows.append([*word, *("✓" if is_true else "·" for is_true in truths)])
        yield from Table(rows, text_columns=3).lines(colour)
        yield ""
        yield paint(escape_lines(self._conclusion), "bold", colour)
        for depth, holds, text in self.reason.lines():
            sign = paint("✓", "green", colour) if holds else paint("✗", "red", colour)
            yield f"{'  ' * depth}{sign} {escape_lines(text)}"


def _conclusion(place: str, holds: bool, verdict: Verdict | None) -> str:
    if verdict is None:
        return f"It {'holds' if holds else 'does not hold'} at {place}."
    conclusion = f"{verdict.check} {'reports' if holds else 'does not report'} {place}"
    if verdict.because:
        conclusion += f", because {verdict.because}"
    return f"{conclusion}."
