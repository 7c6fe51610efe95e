"""A treebank held in memory."""

import io
import operator
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import partial
from typing import TYPE_CHECKING

from arcwise.compare.scoring import Scores
from arcwise.compare.words import TAG_COLUMNS, Words
from arcwise.display.text import counted
from arcwise.logic.language.ruleset import Rules, RuleSource
from arcwise.matches import Matches
from arcwise.query.absent_values import Unseen
from arcwise.query.explain import Explanation, locate, only_located, subject
from arcwise.query.hits import Query
from arcwise.query.inventory import Inventory
from arcwise.query.stats import Stats, tallies
from arcwise.repair.outcome import Outcome, Rewritten, repair_shard
from arcwise.sentence import Sentence
from arcwise.treebank.arrays import where
from arcwise.treebank.column import nfc
from arcwise.treebank.errors import ArcwiseError, ArcwiseWarning
from arcwise.treebank.formats import CONLLU, attribute_name, declaration
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.sources import Piece, TextSource, find_sources
from arcwise.treebank.running.corpus import Corpus
from arcwise.treebank.running.parallel import in_parallel
from arcwise.treebank.shard import Shard
from arcwise.treebank.writing.pieces import as_one_stream
from arcwise.treebank.writing.replacing import replacing

if TYPE_CHECKING:
    import conllu

    from arcwise.check.findings import Finding

FilePath = str | os.PathLike[str]


def load(
    *paths: FilePath | Iterable[FilePath],
    format: str | None = None,
    skip_bad: bool = False,
    cache: bool = True,
) -> "Treebank":
    """Read files and folders. `format` is `conllu`, `conllx` or `cupt`, if names do not say.

    A malformed line raises `ReadError`; with `skip_bad` its sentence is left out, with a warning.
    """
    if any(isinstance(path, io.IOBase) for path in paths):
        raise TypeError("load() takes paths; for an open file, use Treebank.from_text(file.read())")
    flat = [p for path in paths for p in ([path] if isinstance(path, str | os.PathLike) else path)]
    if not flat:
        raise ArcwiseError("load() needs a file or a folder")
    return Treebank.of_corpus(
        Corpus(
            find_sources([os.fspath(path) for path in flat], format), skip_bad=skip_bad, cache=cache
        )
    )


class Treebank:
    """Sentences in the order of their files. A treebank never changes."""

    def __init__(self, shards: list[Shard], rewritten: Sequence[Rewritten] = ()) -> None:
        self.shards = shards
        self.rewritten = rewritten

    @classmethod
    def of_corpus(cls, corpus: Corpus) -> "Treebank":
        bank = cls(list(corpus.map(indexed)))
        if corpus.skipped:
            message = f"skipped {counted(corpus.skipped, 'malformed sentence')}"
            warnings.warn(message, ArcwiseWarning, stacklevel=3)
        return bank

    @classmethod
    def from_text(
        cls, text: str, *, format: str | None = None, skip_bad: bool = False
    ) -> "Treebank":
        source = TextSource(text.encode(errors="surrogatepass"), format)
        return cls.of_corpus(Corpus([source], skip_bad=skip_bad))

    @classmethod
    def from_tokenlists(cls, sentences: "Iterable[conllu.TokenList]") -> "Treebank":
        """A token may leave out columns, and may have CoNLL-U Plus columns of its own."""
        from conllu import Token, TokenList

        lists = list(sentences)
        found = (name for sentence in lists for token in sentence for name in token)
        columns = tuple(dict.fromkeys([*CONLLU, *found]))
        parts = [declaration(columns).decode()]
        for sentence in lists:
            tokens = [Token({name: token.get(name) for name in columns}) for token in sentence]
            metadata = type(sentence.metadata)(sentence.metadata)
            metadata.pop("global.columns", None)
            parts.append(TokenList(tokens, metadata).serialize())
        return cls.from_text("".join(parts))

    def query(
        self, formula: str, *, rules: RuleSource | None = None, empty_nodes: bool = False
    ) -> Matches:
        """The words at which the formula holds. It may use the definitions of `rules`."""
        defined = self._rules(rules).defined if rules else None
        query = Query(formula, self.columns, defined, empty_nodes=empty_nodes)
        matches = self.run(query)
        for warning in self.warnings(query):
            warnings.warn(warning, ArcwiseWarning, stacklevel=2)
        return matches

    def run(self, query: Query) -> Matches:
        return Matches(query, query.run_all(self.shards))

    def warnings(self, query: Query) -> list[str]:
        unseen = Unseen([query.written])
        for shard in self.shards:
            unseen.look(shard)
        return query.cautions() + unseen.warnings()

    def explain(self, formula: str, at: str, *, rules: RuleSource | None = None) -> Explanation:
        """Why a formula or a check's finding holds at `SENT_ID:WORD` or `FILE:LINE`, or not."""
        query = subject(formula, self.columns, self._rules(rules) if rules else Rules())
        return Explanation(only_located((locate(query, at, shard) for shard in self.shards), at))

    def stats(self, *by: str, where: str = "*", rules: RuleSource | None = None) -> Stats:
        matches = self.query(where, rules=rules)
        keys = matches.query.keys(*by)
        return Stats(
            [key.label for key in keys], in_parallel(partial(tallies, keys=keys), matches.parts)
        )

    @lazy
    def inventory(self) -> Inventory:
        return Inventory(self.shards)

    def repair(self, rules: RuleSource) -> "Treebank":
        """A new treebank. Its `rewritten` says what was changed, and what was passed over."""
        work = partial(repair_shard, self._rules(rules, "repair").repairs, detailed=True)
        return self.updated(list(in_parallel(work, self.shards)))

    def updated(self, outcomes: list[Outcome]) -> "Treebank":
        """This treebank with an outcome for each shard."""

        def rebuilt(change: tuple[Shard, Outcome]) -> Shard:
            shard, outcome = change
            return Shard(outcome.pieces) if outcome.changed else copy(shard)

        shards = list(in_parallel(rebuilt, zip(self.shards, outcomes, strict=True)))
        end = None
        for shard in shards:
            end = shard.origins.follow(end)
        return Treebank(shards, [sentence for outcome in outcomes for sentence in outcome.details])

    def score(self, system: "Treebank", *, where: str | None = None) -> Scores:
        """A system's CoNLL 2018 scores against this gold, perhaps only where a formula holds."""
        return Scores(self.words, system.words, self.query(where).mask() if where else None)

    @lazy
    def words(self) -> Words:
        return Words.joined(in_parallel(partial(Words.of, keys=TAG_COLUMNS), self.shards))

    def pieces(self) -> Iterator[Piece]:
        return (piece for shard in self.shards for piece in shard.spliced({}))

    def to_conllu(self) -> str:
        """The text of the files, one after another."""
        return b"".join(as_one_stream(self.pieces())).decode(errors="surrogateescape")

    def write(self, path: FilePath) -> None:
        """Replace the file, all at once or not at all."""
        with replacing(os.fspath(path)) as stream:
            stream.writelines(as_one_stream(self.pieces()))

    def check(self, rules: RuleSource = "ud") -> "list[Finding]":
        """What the checks find, in the order of the files, less what is waived."""
        from arcwise.check.findings import Findings, inspector

        loaded = self._rules(rules, "check")
        findings = list(Findings(loaded, in_parallel(inspector(loaded), self.shards)))
        for shard in self.shards:
            shard.compact()
        return findings

    def _rules(self, source: RuleSource, needs: str = "") -> Rules:
        rules = Rules.of(source)
        rules.require(self.columns)
        for warning in rules.warnings:
            warnings.warn(warning, ArcwiseWarning, stacklevel=3)
        if needs:
            rules.require_some(needs)
        return rules

    @lazy
    def columns(self) -> set[str]:
        return {attribute_name(column) for shard in self.shards for column in shard.columns}

    @property
    def word_count(self) -> int:
        return sum(shard.graph.word_count for shard in self.shards)

    def __len__(self) -> int:
        return sum(shard.graph.sentence_count for shard in self.shards)

    def __iter__(self) -> Iterator[Sentence]:
        for shard in self.shards:
            yield from (Sentence(shard, number) for number in range(shard.graph.sentence_count))

    def __contains__(self, item: object) -> bool:
        """For a sentence, or its id."""
        if isinstance(item, Sentence):
            return item.shard in self.shards
        return isinstance(item, str) and any(
            shard.attributes.sentence_ids.equal_to(nfc(item)).any() for shard in self.shards
        )

    def __getitem__(self, key: int | str) -> Sentence:
        """A sentence by its position, from 0, or the first one with this id."""
        if isinstance(key, str):
            for shard in self.shards:
                for number in where(shard.attributes.sentence_ids.equal_to(nfc(key))).tolist():
                    return Sentence(shard, number)
            raise KeyError(key)
        position = range(len(self))[operator.index(key)]
        for shard in self.shards:
            if position < shard.graph.sentence_count:
                break
            position -= shard.graph.sentence_count
        return Sentence(shard, position)

    def __repr__(self) -> str:
        return f"<Treebank of {counted(len(self), 'sentence')}, {counted(self.word_count, 'word')}>"

    def to_tokenlists(self) -> "Iterator[conllu.TokenList]":
        return (sentence.to_tokenlist() for sentence in self)


def indexed(shard: Shard) -> Shard:
    """Does while loading what most formulas need, so that the first is as quick as the rest."""
    attributes = shard.attributes
    for key in ("form", "lemma", "upos", "xpos", "feats", "deprel", "misc"):
        _ = attributes.text(key).vocabulary.codes
    _ = (
        shard.graph.children,
        shard.graph.next,
        shard.graph.prev,
        attributes.geometry.descendants_and_self,
    )
    _ = attributes.number("id"), attributes.items("feats"), attributes.sentence_ids
    shard.compact()
    return shard
