"""A query, and its matches in one shard."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from arcwise.logic.checker.arcs import relocated
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import Points, Ways
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Definitions, Key, parse_formula, parse_keys
from arcwise.logic.language.key_lists import split_keys
from arcwise.logic.language.simplify import conjuncts, has_one_way, simplify
from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, Mask, run_starts, where
from arcwise.treebank.column import Column, stacked
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import LimitError
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard

_TEXT_COLUMN = "form|lemma|upos|xpos|deprel"
_COLUMN_AS_VALUE = re.compile(
    rf"\b({_TEXT_COLUMN})\)*\s*!?=\s*({_TEXT_COLUMN})\b(?![-.:(]|\s*(?:\+|else\b))"
)
_ROOT_AS_PATH = re.compile(r"[<⟨\[]\s*\^?root\s*[>⟩\]]")


class Query:
    """A formula, ready to run. Subclasses narrow its matches in ways that no formula can.

    Args:
        formula: As text, or already built.
        columns: The columns that the data has.
        defined: The definitions that the formula and its keys may use.
        empty_nodes: Whether empty nodes can match too.
        every_way: Whether each way in which the formula holds is a match, and not each word.

    Attributes:
        written: The formula as the user wrote it.
        core: The same, simplified for the checker.
        names: The names that it gives to words, in order.
        text: What the user typed, if anything.
        typed: The part of the formula that has just been typed, and so may hold a slip.
        can_be_explained: Whether asking a shard for the formula's parts shows why it has no match.
        grew_key: If the matches came from a request, it reads a key that is Grew's and not ours.
    """

    def __init__(
        self,
        formula: str | s.Formula,
        columns: Collection[str] = (),
        defined: Definitions | None = None,
        *,
        empty_nodes: bool = False,
        every_way: bool = False,
    ) -> None:
        self.text = ""
        self.typed: s.Formula = s.TRUE
        if isinstance(formula, str):
            self.text = formula
            self.typed = formula = parse_formula(formula, columns, defined)
        self.written = formula
        self.core = simplify(formula)
        self.names = s.word_names(formula.binds)
        self.columns = columns
        self.defined = defined
        self.empty_nodes = empty_nodes
        self.every_way = every_way
        self.can_be_explained = True
        self.grew_key: Callable[[str], Key | None] | None = None

    def keys(self, texts: Iterable[str]) -> list[Key]:
        """Things to show or to group by. Each text may hold several, with commas between."""
        if self.grew_key is None:
            return [key for text in texts for key in self._our_keys(text)]
        keys = []
        for written in (written for text in texts for written in split_keys(text)):
            key = self.grew_key(written)
            keys += [key] if key else self._our_keys(written)
        return keys

    def showing(self, keys: Sequence[Key]) -> "Query":
        """The query to run, if these keys will be asked of its matches."""
        return self

    def _our_keys(self, text: str) -> list[Key]:
        return parse_keys(text, self.written.binds, self.columns, self.defined)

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
        return bool(name) and any(map(_may_reach_empty_node, self.core.walk()))

    def run(self, shard: Shard, checker: Checker | None = None) -> "Hits":
        """The matching words. Pass a checker to share the truths that it has worked out already."""
        truth = (checker or Checker(shard)).truth(self.core)
        if not self.empty_nodes:
            return Hits(self, shard, where(truth[: shard.graph.word_count]))
        nodes = where(truth)
        return Hits(self, shard, nodes.take(np.argsort(shard.graph.position.take(nodes))))


def _may_reach_empty_node(node: s.Node) -> bool:
    return isinstance(node, s.Arc) or node in (s.ALL_NODES, s.NEXT_NODE, s.PREV_NODE)


def word_lists(*nodes: s.Node) -> list[str]:
    """The files that formulas or keys name in `in file("...")` or in `lookup`."""
    parts = (part for node in nodes for part in node.walk())
    return [part.file for part in parts if isinstance(part, s.Values | s.Table) and part.file]


class Hits:
    """The matches in the file's order. All else about them is worked out on demand.

    Args:
        query: What they match.
        shard: Where they are.
        nodes: Each match's node.
        chosen: If each match is one way, and not a word with all its ways, then what each name
            stands for in it. A node may then come several times.

    Attributes:
        searched: The shard of which the formula was asked, which is their own unless it is parsed.
        known: The values of keys that the query has worked out itself.
    """

    def __init__(
        self, query: Query, shard: Shard, nodes: Ints, chosen: dict[str, Ints] | None = None
    ) -> None:
        self.query = query
        self.shard = shard
        self.nodes = nodes
        self.searched = shard
        self.known: dict[s.Node, Column] = {}
        self.are_ways = chosen is not None
        if chosen is not None:
            self.bindings = chosen

    def __len__(self) -> int:
        return len(self.nodes)

    def take(self, rows: Ints | Mask | slice) -> "Hits":
        part = Hits(self.query, self.shard, self.nodes[rows])
        part.are_ways = self.are_ways
        part.known = {
            value: Column(codes[rows], texts) for value, (codes, texts) in self.known.items()
        }
        if "bindings" in vars(self):
            part.bindings = {name: nodes[rows] for name, nodes in self.bindings.items()}
        return part

    def with_ways(self, ways: Ways) -> "Hits":
        """A match for each of these ways of the matches, with that way's named words."""
        return Hits(self.query, self.shard, self.nodes.take(ways.point), ways.names)

    def each_choice(self, names: Iterable[str], checker: Checker) -> Iterator["Hits"]:
        """A match for each different choice of these names, in parts of bounded size.

        Matches that are ways already stay as they are.
        """
        keep = frozenset(names)
        if self.are_ways or not keep or has_one_way(self.query.core):
            yield self
            return
        for ways in checker.ways_in_batches(self.query.core, self.nodes, keep):
            yield self.with_ways(ways)

    def every_way(self, checker: Checker, limit: int | None = None) -> tuple["Hits", int]:
        """A match for each way, up to the limit, and the number of all the ways.

        Those of one word are in the order of their named words.
        """
        if self.are_ways:
            return self, len(self)
        wanted = math.inf if limit is None else limit
        core = self.query.core
        parts: list[Ways] = []
        total = 0
        for ways in checker.ways_in_batches(core, self.nodes, frozenset(core.binds)):
            if min(total + len(ways.point), wanted) > limits.LISTED_WAYS:
                raise LimitError(
                    f"the formula holds in over {limits.LISTED_WAYS:,} ways within a few MB, "
                    "which can be counted but not listed"
                )
            if total <= wanted:
                parts.append(in_order(ways, self.shard))
            total += len(ways.point)
        return self.with_ways(Ways.stacked(parts)).take(slice(limit)), total

    @lazy
    def bindings(self) -> dict[str, Ints]:
        """What each name, of a word or of an arc, stands for in each match's nearest way."""
        if not self.query.core.binds:
            return {}
        return Checker(self.shard).all_ways(self.query.core, self.nodes).names

    @property
    def named(self) -> dict[str, Ints]:
        """The same for words only. An optional name that stands for none has `nowhere`."""
        return {name: self.bindings[name] for name in self.query.names}

    @property
    def points(self) -> Points:
        return Points(self.nodes, self.bindings)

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
        if key.value in self.known:
            return self.known[key.value]
        points = self.points if key.value.free else Points(self.nodes, {})
        return (checker or Checker(self.shard)).texts(simplify(key.value), points)


def in_order(ways: Ways, shard: Shard) -> Ways:
    """By point, and then by where the first name's word stands, and the second's, and so on."""
    if run_starts(ways.point).all():
        return ways
    # An arc has a number beyond the nodes, and those of one word are in the order written.
    keys = [
        column if name.startswith(s.ARC_MARK) else shard.graph.position.take(column)
        for name, column in ways.names.items()
    ]
    return ways.take(np.lexsort([*reversed(keys), ways.point]))


def detached(parts: Sequence[Hits]) -> Hits:
    """The same matches in one shard of only their own sentences, so that the rest can go."""
    excerpts = [excerpt for hits in parts for excerpt in hits.shard.excerpts(hits.sentences)]
    shard = Shard.of_excerpts(excerpts, parts[0].shard.columns)
    tables = []
    first_sentence = 0
    for hits in parts:
        new_node = _nodes_in_excerpts(hits, shard, first_sentence)
        first_sentence += len(hits.sentences)
        chosen = {}
        for name, column in hits.bindings.items() if hits.are_ways else ():
            if name.startswith(s.ARC_MARK):
                chosen[name] = relocated(column, hits.shard, shard, new_node)
            else:
                chosen[name] = new_node.take(column)
        tables.append(Ways(new_node.take(hits.nodes), chosen))
    nodes, chosen = Ways.stacked(tables)
    joined = Hits(parts[0].query, shard, nodes, chosen if parts[0].are_ways else None)
    joined.known = {
        value: stacked([hits.known[value] for hits in parts]) for value in parts[0].known
    }
    return joined


def _nodes_in_excerpts(hits: Hits, excerpts: Shard, first_sentence: int) -> Ints:
    """For each node in the matches' sentences, its row in the shard that has copies of those."""
    graph = hits.shard.graph
    sentences = hits.sentences
    number = np.full(graph.sentence_count + 1, -1)
    number[sentences] = first_sentence + np.arange(len(sentences))
    nodes = where(number.take(graph.sentence) >= 0)
    sentence = graph.sentence.take(nodes)
    within = graph.position.take(nodes) - hits.shard.origins.first_lines.take(sentence)
    lines = excerpts.origins.first_lines.take(number.take(sentence)) + within
    new_node = np.full(graph.size, excerpts.graph.nowhere)
    new_node[nodes] = excerpts.graph.node_of_line.take(lines)
    return new_node


def gathered(parts: Iterable[Hits]) -> list[Hits]:
    """The matches in as few small shards as their columns allow."""
    return [detached(list(group)) for _, group in groupby(parts, lambda hits: hits.shard.columns)]
