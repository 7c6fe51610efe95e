"""A query, and its matches in one shard."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise

import numpy as np

from arcwise.logic.checker import terms
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import Points
from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import whole_value
from arcwise.logic.language.builder import Definitions, Key, parse_formula, parse_keys
from arcwise.logic.language.printer import printed
from arcwise.logic.language.simplify import conjuncts, simplify
from arcwise.treebank.arrays import Ints, Mask, run_starts, where
from arcwise.treebank.column import Column
from arcwise.treebank.lazy import lazy
from arcwise.treebank.running.parallel import in_parallel
from arcwise.treebank.shard import Shard

_LISTED_WORDS = 12
_COLUMNS = "form|lemma|upos|xpos|deprel"


class Query:
    def __init__(
        self,
        formula: str | s.Formula,
        columns: Collection[str] = (),
        defined: Definitions | None = None,
        *,
        empty_nodes: bool = False,
    ) -> None:
        self.written = (
            parse_formula(formula, columns, defined) if isinstance(formula, str) else formula
        )
        self.text = formula if isinstance(formula, str) else ""
        self.check = ""  # the name of the check that this stands for, if any
        self.is_cancelled = False  # set from another thread, to stop the work in hand
        self.core = simplify(self.written)
        self.names = self.written.binds
        self.columns = columns
        self.defined = defined
        self.empty_nodes = empty_nodes

    def keys(self, *texts: str | Sequence[str]) -> list[Key]:
        flat = (text for given in texts for text in ([given] if isinstance(given, str) else given))
        return [
            key for text in flat for key in parse_keys(text, self.names, self.columns, self.defined)
        ]

    def cautions(self) -> list[str]:
        """Parts that are valid, but seldom what was meant."""
        found = [
            f'{a} is compared with the text "{b}"; for the column, write self.{b}'
            for a, b in re.findall(rf"\b({_COLUMNS})\s*!?=\s*({_COLUMNS})\b(?![-.:])", self.text)
        ]
        if re.search(r"[<⟨\[]\s*\^?root\s*[>⟩\]]", self.text):
            found.append("no path leads from the artificial root; for the top word, write root")
        if s.Flag("empty") in conjuncts(self.core) and not self.empty_nodes:
            found.append("only words match unless empty nodes are asked for (--empty-nodes)")
        return found

    @property
    def word_lists(self) -> list[str]:
        return [
            node.file for node in self.written.walk() if isinstance(node, s.Values) and node.file
        ]

    def may_be_empty(self, name: str) -> bool:
        """Whether the named node, or the match for no name, can be an empty node."""
        enhanced = (node for node in self.core.walk() if isinstance(node, s.Arc))
        return self.empty_nodes or bool(name and any(enhanced))

    def narrowed(self, formula: str) -> "Query":
        # A comment runs to the end of its line.
        first, second = (
            text + "\n" * ("#" in text) for text in (self.text or printed(self.written), formula)
        )
        return Query(
            f"({first}) & ({second})", self.columns, self.defined, empty_nodes=self.empty_nodes
        )

    def run_all(self, shards: Sequence[Shard]) -> "list[Hits]":
        try:
            return list(in_parallel(self.run, shards))
        except KeyboardInterrupt:
            self.is_cancelled = True
            raise

    def run(self, shard: Shard, checker: Checker | None = None) -> "Hits":
        truth = (checker or Checker(shard, lambda: self.is_cancelled)).truth(self.core)
        graph = shard.graph
        if not self.empty_nodes:
            return Hits(self, shard, where(truth[: graph.word_count]))
        nodes = where(truth)
        return Hits(self, shard, nodes.take(np.argsort(graph.position.take(nodes))))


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

    @lazy
    def named(self) -> dict[str, Ints]:
        return (
            Checker(self.shard).all_ways(self.query.core, self.nodes).names
            if self.query.names
            else {}
        )

    @lazy
    def sentence(self) -> Ints:
        return self.shard.graph.sentence.take(self.nodes)

    @property
    def sentences(self) -> Ints:
        return self.sentence.compress(run_starts(self.sentence))

    @property
    def lines(self) -> Ints:
        return self.shard.structure.node_line.take(self.nodes)

    @property
    def files(self) -> Column:
        return self.shard.origins.files(self.lines)

    @property
    def line_numbers(self) -> Ints:
        return self.shard.origins.line_numbers(self.lines)

    @property
    def sent_ids(self) -> Column:
        return self.shard.attributes.sentence_ids.take(self.sentence)

    def column(self, key: Key, checker: Checker | None = None) -> Column:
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
                return self._listing(checker, simplify(s.Chain((path, s.Test(body)))), points)
        assert isinstance(key.value, s.Formula)
        truth = checker.holds(simplify(key.value), points)
        return Column.of_texts(["false", "true"]).take(truth.astype(np.intp))

    def _listing(self, checker: Checker, path: s.Path, points: Points) -> Column:
        """Like `dog (2), barks (3)`."""
        point, nodes = checker.reached(path, points, _LISTED_WORDS + 1)
        forms, ids = (checker.attributes.text(key).take(nodes).texts() for key in ("form", "id"))
        words = [f"{form} ({number})" for form, number in zip(forms, ids, strict=True)]
        bounds = np.searchsorted(point, np.arange(len(self) + 1)).tolist()
        lists = (words[start:stop] for start, stop in pairwise(bounds))
        return Column.of_texts(
            [", ".join(w[:_LISTED_WORDS] + ["…"] * (len(w) > _LISTED_WORDS)) or None for w in lists]
        )


def detached(*parts: Hits) -> Hits:
    """The same matches in one shard of only their own sentences, so that the rest can go."""
    excerpts = [excerpt for hits in parts for excerpt in hits.shard.excerpts(hits.sentences)]
    shard = Shard.of_excerpts(excerpts, parts[0].shard.columns)
    opens = np.concatenate([run_starts(hits.sentence) for hits in parts])
    lines = shard.origins.first_lines.take(np.cumsum(opens) - 1)
    lines += np.concatenate(
        [hits.lines - hits.shard.origins.first_lines.take(hits.sentence) for hits in parts]
    )
    node_at = np.zeros(len(shard.structure.line_offsets), np.intp)
    node_at[shard.structure.node_line] = shard.graph.rows[:-1]
    return Hits(parts[0].query, shard, node_at.take(lines))


def gathered(parts: Iterable[Hits]) -> list[Hits]:
    """The matches in as few small shards as their columns allow."""
    return [detached(*group) for _, group in groupby(parts, lambda hits: hits.shard.columns)]
