"""An explanation laid out for reading, and which conjunct emptied a query."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import numpy as np

from arcwise.display.text import escape_lines, paint, table
from arcwise.logic.checker.explanation import Explainer, subformulas
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.printer import printed
from arcwise.logic.language.rules import Check
from arcwise.logic.language.ruleset import Rules
from arcwise.query.hits import Hits, Query, detached
from arcwise.treebank.arrays import where
from arcwise.treebank.column import nfc
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.shard import Shard


class Explanation:
    """`holds` is the verdict, and `reason` the argument for it. Printing it shows all."""

    def __init__(self, at: Hits) -> None:
        at = detached(at)
        formula = at.query.written
        shard = at.shard
        focus = int(at.nodes[0])
        explainer = Explainer(Checker(shard), focus)
        self.reason = explainer.why(formula, focus, {})
        self.holds = self.reason.holds
        names = explainer.bindings
        self._verdict = _verdict(at, self.holds, explainer.word(focus))
        nodes = np.argsort(shard.graph.position[:-1])
        forms, ids = (shard.attributes.text(key).take(nodes).texts() for key in ("form", "id"))
        self._words = [
            ("▶" * (node == focus), *word)
            for node, *word in zip(nodes.tolist(), ids, forms, strict=True)
        ]
        self.table: dict[str, list[bool]] = {}
        for part in (part for part in subformulas(formula) if part.free <= names.keys()):
            given = " and ".join(
                f"{name} = {explainer.word(names[name])}" for name in sorted(part.free)
            )
            label = printed(part) + (f", with {given}" if given else "")
            self.table[label] = explainer.truths(
                part, nodes, {name: names[name] for name in part.free}
            ).tolist()

    def lines(self, colour: bool = False) -> Iterator[str]:
        yield from (
            escape_lines(f"{number:>3}  {label}") for number, label in enumerate(self.table, 1)
        )
        yield ""
        rows = [
            [*word, *("✓" if true else "·" for true in truths)]
            for word, *truths in zip(self._words, *self.table.values(), strict=True)
        ]
        yield from table(
            [["", "id", "word", *map(str, range(1, len(self.table) + 1))], *rows], 3, colour
        )
        yield from ["", paint(escape_lines(self._verdict), "bold", colour)]
        for depth, holds, text in self.reason.lines():
            sign = paint("✓" if holds else "✗", "green" if holds else "red", colour)
            yield f"{'  ' * depth}{sign} {escape_lines(text)}"

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def _verdict(at: Hits, holds: bool, word: str) -> str:
    place = f"{word} of sentence {at.sent_ids.texts()[0]}"
    if at.query.check:
        return f"{at.query.check} {'reports' if holds else 'does not report'} {place}."
    return f"It {'holds' if holds else 'does not hold'} at {place}."


def subject(text: str, columns: Collection[str], rules: Rules) -> Query:
    """A formula, or for a check's name the formula that holds at its findings."""
    check = rules.by_name.get(text.strip())
    if not isinstance(check, Check):
        return Query(text, columns, rules.defined, empty_nodes=True)
    if check.violation is None:
        raise ArcwiseError(f"{check.name} is not a formula; see arcwise rules {check.name}")
    query = Query(check.violation, empty_nodes=True)
    query.check = check.name
    return query


def locate(query: Query, place: str, shard: Shard, *, needs_word: bool = True) -> Hits | None:
    """The node at `SENT_ID:WORD` or `FILE:LINE`, in a shard of its own. A sentence is its first
    word.
    """
    attributes = shard.attributes
    (name, _, word) = nfc(place).rpartition(":")
    whole = where(attributes.sentence_ids.equal_to(nfc(place)))
    sentences = where(attributes.sentence_ids.equal_to(name))
    if len(whole) and not len(sentences):
        if needs_word:
            raise ArcwiseError(f"say which word: {place}:1 is the first")
        return detached(Hits(query, shard, shard.graph.sentence_start[whole[:2]]))
    if len(sentences):
        if len(sentences) > 1:
            return detached(Hits(query, shard, shard.graph.sentence_start[sentences[:2]]))
        nodes = where((shard.graph.sentence == sentences[0]) & attributes.text("id").equal_to(word))
        if not len(nodes):
            raise ArcwiseError(
                f"sentence {name} has no word {word}; it has "
                f"{shard.graph.sentence_lengths[sentences[0]]}"
            )
        return detached(Hits(query, shard, nodes[:1]))
    if word.isdecimal() and any(piece.file == name for piece in shard.pieces):
        every = Hits(query, shard, shard.graph.rows[:-1])
        found = every.take(every.files.equal_to(name) & (every.line_numbers == int(word[:15])))
        return detached(found) if len(found) else None
    return None


def only_located(found: Iterable[Hits | None], place: str) -> Hits:
    parts = list(islice(filter(None, found), 2))
    places = [
        f"{file}:{line}"
        for hits in parts
        for file, line in zip(hits.files.texts(), hits.line_numbers, strict=True)
    ]
    if not places:
        raise ArcwiseError(f"there is nothing at {place}; write SENT_ID:WORD, or FILE:LINE")
    if places[1:]:
        raise ArcwiseError(
            f"several sentences have that id; use FILE:LINE, as in {places[0]} or {places[1]}"
        )
    return parts[0]
