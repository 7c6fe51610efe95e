"""A query, and its matches in one shard."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise

import numpy as np

from arcwise.logic.checker import terms
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import Points, Ways
from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import whole_value
from arcwise.logic.language.builder import Definitions, Key, parse_formula, parse_keys
from arcwise.logic.language.simplify import conjuncts, simplify
from arcwise.treebank.arrays import Ints, Mask, run_starts, where
from arcwise.treebank.column import Column
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard

_LISTED_WORDS = 12
_TEXT_COLUMN = "form|lemma|upos|xpos|deprel"
_COLUMN_AS_VALUE = re.compile(rf"\b({_TEXT_COLUMN})\s*!?=\s*({_TEXT_COLUMN})\b(?![-.:])")
_ROOT_AS_PATH = re.compile(r"[<⟨\[]\s*\^?root\s*[>⟩\]]")


class Query:
    """A formula, ready to run. Subclasses narrow its matches in ways that no formula can.

    Args:
        formula: As text, or already built.
        columns: The columns that the data has.
        defined: The definitions that the formula and its keys may use.
        empty_nodes: Whether empty nodes can match too.

    Attributes:
        written: The formula as the user wrote it.
        core: The same, simplified for the checker.
        names: The names that it binds, in order.
        text: What the user typed, if anything.
        typed: The part of the formula that has just been typed, and so may hold a slip.
    """

    def __init__(
        self,
        formula: str | s.Formula,
        columns: Collection[str] = (),
        defined: Definitions | None = None,
        *,
        empty_nodes: bool = False,
    ) -> None:
        self.text = ""
        self.typed: s.Formula = s.TRUE
        if isinstance(formula, str):
            self.text = formula
            self.typed = formula = parse_formula(formula, columns, defined)
        self.written = formula
        self.core = simplify(formula)
        self.names = formula.binds
        self.columns = columns
        self.defined = defined
        self.empty_nodes = empty_nodes

    def keys(self, texts: Iterable[str]) -> list[Key]:
        """Things to show or to group by. Each text may hold several, with commas between."""
        return [
            key
            for text in texts
            for key in parse_keys(text, self.names, self.columns, self.defined)
        ]

    def cautions(self) -> list[Diagnostic]:
        """Parts that are valid, but seldom what was meant."""
        if self.typed is s.TRUE:
            return []
        messages = [
            f'{column} is compared with the text "{value}"; for the column, write self.{value}'
            for column, value in _COLUMN_AS_VALUE.findall(self.text)
        ]
        if _ROOT_AS_PATH.search(self.text):
            messages.append("no path leads from the artificial root; for the top word, write root")
        if s.Flag("empty") in conjuncts(self.core) and not self.empty_nodes:
            messages.append("only words match unless empty nodes are asked for (--empty-nodes)")
        return [Diagnostic("likely-slip", message) for message in messages]

    def may_be_empty(self, name: str) -> bool:
        """Whether the named node, or the match for no name, can be an empty node."""
        if self.empty_nodes:
            return True
        return bool(name) and any(isinstance(node, s.Arc) for node in self.core.walk())

    def run(self, shard: Shard, checker: Checker | None = None) -> "Hits":
        """Pass a checker to share the truths that it has worked out already."""
        truth = (checker or Checker(shard)).truth(self.core)
        if not self.empty_nodes:
            return Hits(self, shard, where(truth[: shard.graph.word_count]))
        nodes = where(truth)
        return Hits(self, shard, nodes.take(np.argsort(shard.graph.position.take(nodes))))


def word_lists(*nodes: s.Node) -> list[str]:
    """The files that formulas or keys name in `in file("...")`."""
    parts = (part for node in nodes for part in node.walk())
    return [part.file for part in parts if isinstance(part, s.Values) and part.file]


class Hits:
    """The matching nodes in the file's order. All else about them is worked out on demand."""

    def __init__(self, query: Query, shard: Shard, nodes: Ints) -> None:
        self.query = query
        self.shard = shard
        self.nodes = nodes

    def __len__(self) -> int:
        return len(self.nodes)

    def take(self, rows: Ints | Mask | slice) -> "Hits":
        part = Hits(self.query, self.shard, self.nodes[rows])
        if "named" in vars(self):
            part.named = {name: nodes[rows] for name, nodes in self.named.items()}
        return part

    def with_ways(self, ways: Ways) -> "Hits":
        """A match for each of these ways of the matches, with that way's named words."""
        each = Hits(self.query, self.shard, self.nodes.take(ways.point))
        each.named = ways.names
        return each

    @lazy
    def named(self) -> dict[str, Ints]:
        """For each name, its node in each match's nearest way."""
        if not self.query.names:
            return {}
        return Checker(self.shard).all_ways(self.query.core, self.nodes).names

    @lazy
    def sentence(self) -> Ints:
        """Each match's sentence."""
        return self.shard.graph.sentence.take(self.nodes)

    @property
    def sentences(self) -> Ints:
        """Each sentence that has a match, once."""
        return self.sentence.compress(run_starts(self.sentence))

    @property
    def lines(self) -> Ints:
        """Each match's line within the shard. `line_numbers` are those of the files."""
        return self.shard.structure.node_line.take(self.nodes)

    @property
    def files(self) -> Column:
        return self.shard.origins.files(self.lines)

    @property
    def line_numbers(self) -> Ints:
        return self.shard.origins.line_numbers(self.lines)

    @property
    def places(self) -> list[str]:
        """Each match's `file:line`."""
        pairs = zip(self.files.texts(), self.line_numbers.tolist(), strict=True)
        return [f"{file}:{line}" for file, line in pairs]

    @property
    def sent_ids(self) -> Column:
        return self.shard.attributes.sentence_ids.take(self.sentence)

    def column(self, key: Key, checker: Checker | None = None) -> Column:
        """The key's value at each match, as text."""
        checker = checker or Checker(self.shard)
        points = Points(self.nodes, self.named if key.value.free else {})
        match key.value:
            case s.Attribute():
                return terms.text(checker, key.value, points)
            case s.Capture(regex):
                column = terms.text(checker, regex.attribute, points)
                return column.mapped(column.vocabulary.series.str.extract(whole_value(regex)))
            case s.Term():
                return Column.of_numbers(checker.numbers(simplify(key.value), points))
            case s.Listing(path, body):
                return _listing(checker, simplify(s.Chain((path, s.Test(body)))), points)
        assert isinstance(key.value, s.Formula)
        truth = checker.holds(simplify(key.value), points)
        return Column.of_texts(["false", "true"]).take(truth.astype(np.intp))


def _listing(checker: Checker, path: s.Path, points: Points) -> Column:
    """For each point the words that the path reaches, like `dog (2), barks (3)`."""
    point, nodes = checker.reached(path, points, _LISTED_WORDS + 1)
    forms = checker.attributes.text("form").take(nodes).texts()
    ids = checker.attributes.text("id").take(nodes).texts()
    words = [f"{form} ({word_id})" for form, word_id in zip(forms, ids, strict=True)]
    bounds = np.searchsorted(point, np.arange(len(points.here) + 1)).tolist()
    listings = []
    for start, stop in pairwise(bounds):
        listed = words[start:stop]
        if len(listed) > _LISTED_WORDS:
            listed[-1] = "…"
        listings.append(", ".join(listed) or None)
    return Column.of_texts(listings)


def detached(parts: Sequence[Hits]) -> Hits:
    """The same matches in one shard of only their own sentences, so that the rest can go."""
    excerpts = [excerpt for hits in parts for excerpt in hits.shard.excerpts(hits.sentences)]
    shard = Shard.of_excerpts(excerpts, parts[0].shard.columns)
    opens_sentence = np.concatenate([run_starts(hits.sentence) for hits in parts])
    lines = shard.origins.first_lines.take(np.cumsum(opens_sentence) - 1)
    lines += np.concatenate(
        [hits.lines - hits.shard.origins.first_lines.take(hits.sentence) for hits in parts]
    )
    return Hits(parts[0].query, shard, shard.graph.node_of_line.take(lines))


def gathered(parts: Iterable[Hits]) -> list[Hits]:
    """The matches in as few small shards as their columns allow."""
    return [detached(list(group)) for _, group in groupby(parts, lambda hits: hits.shard.columns)]
