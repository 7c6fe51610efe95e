"""A treebank held in memory."""

import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from arcwise import workflows
from arcwise.display.text import counted
from arcwise.logic.language.ruleset import RuleSource
from arcwise.matches import Matches
from arcwise.project import FilePath, Project, flat_paths
from arcwise.query.inventory import Inventory
from arcwise.sentence import Sentence
from arcwise.settings import Settings
from arcwise.treebank import defaults
from arcwise.treebank.arrays import where
from arcwise.treebank.column import nfc
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import CONLLU, declaration
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.sources import TextSource
from arcwise.treebank.running.corpus import FileCorpus, LoadedCorpus
from arcwise.treebank.writing.pieces import as_one_stream
from arcwise.warning import warn_of

if TYPE_CHECKING:
    import conllu

    from arcwise.check.finding import Finding
    from arcwise.compare.scoring import Scores
    from arcwise.query.explain import Explanation
    from arcwise.query.stats import Stats
    from arcwise.repair.outcome import Rewritten


def load(
    *paths: FilePath | Iterable[FilePath],
    format: str | None = None,
    skip_bad: bool = False,
    cache: bool = True,
) -> "Treebank":
    """Reads a treebank into memory. It takes no notice of `arcwise.toml`, as a `Project` does.

    Args:
        paths: Files and folders.
        format: `conllu`, `conllx` or `cupt`, where a file's name does not say.
        skip_bad: Whether a malformed sentence is left out with a warning. Otherwise it raises.
        cache: Whether to keep the columns of large files for the next run.

    >>> arcwise.load("examples")
    <Treebank of 23 sentences, 173 words>
    """
    given = flat_paths(paths)
    if not given:
        raise ArcwiseError("load() needs a file or a folder")
    project = Project.open(
        given, settings=Settings(), format=format, skip_bad=skip_bad, cache=cache
    )
    return Treebank(warn_of(workflows.load(project)))


class Treebank:
    """Sentences in memory, in the order of their files. A treebank never changes.

    `len` counts the sentences, and `for` goes through them. `bank[0]` and `bank["en-01"]` give one
    by its position or its id.

    Attributes:
        project: The same sentences, for the functions in `arcwise.workflows`.
        rewritten: If a repair made this treebank, each sentence's `edits` and `skips`.

    >>> bank = arcwise.load("examples")
    >>> len(bank), bank["en-01"].text
    (23, 'The ferry left the harbour at dawn.')
    """

    def __init__(self, project: Project, rewritten: "Sequence[Rewritten]" = ()) -> None:
        assert isinstance(project.corpus, LoadedCorpus)
        self.project = project
        self.rewritten = rewritten
        self._corpus = project.corpus

    @classmethod
    def from_text(
        cls, text: str, *, format: str | None = None, skip_bad: bool = False
    ) -> "Treebank":
        """A treebank that is not in a file.

        Args:
            text: What a file would hold.
            format: `conllu`, `conllx` or `cupt`, unless the first line names the columns.
            skip_bad: Whether to leave out malformed sentences with a warning.

        >>> arcwise.Treebank.from_text("1\\tYes\\tyes\\tINTJ\\t_\\t_\\t0\\troot\\t_\\t_\\n")
        <Treebank of 1 sentence, 1 word>
        """
        if not isinstance(text, str):
            kind = type(text).__name__
            raise ArcwiseError(f"from_text() takes a string, not {kind}; for a file, use load()")
        source = TextSource(text.encode(errors="surrogatepass"), format)
        project = Project(FileCorpus([source], skip_bad=skip_bad))
        return cls(warn_of(workflows.load(project)))

    @classmethod
    def from_tokenlists(cls, sentences: "Iterable[conllu.TokenList]") -> "Treebank":
        """A treebank of the `conllu` library's sentences.

        Args:
            sentences: A token may leave out columns, and may have CoNLL-U Plus columns of its own.

        >>> import conllu
        >>> arcwise.Treebank.from_tokenlists([conllu.TokenList([{"id": 1, "form": "Yes"}])])
        <Treebank of 1 sentence, 1 word>
        """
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
        self,
        formula: str,
        *,
        rules: RuleSource | None = None,
        empty_nodes: bool = False,
        every_way: bool = False,
    ) -> Matches:
        """The words at which a formula holds.

        Args:
            formula: The formula, or the text of a Grew request.
            rules: Packs, rule files or `Rules`, whose definitions may be used.
            empty_nodes: Whether empty nodes can match too.
            every_way: Whether each way in which the formula holds is a match, and not each word.

        >>> len(arcwise.load("examples").query("lemma=be"))
        3
        """
        project = self.project.with_rules(rules)
        result = workflows.query(
            project, formula, empty_nodes=empty_nodes, every_way=every_way, explain_no_match=False
        )
        matches = Matches(project, result.value.hold())
        warn_of(result)
        return matches

    def explain(self, formula: str, at: str, *, rules: RuleSource | None = None) -> "Explanation":
        """Why a formula holds at a word or does not; or why a check reports the word or does not.

        Args:
            formula: A formula, or the name of a check.
            at: `SENT_ID:WORD` or `FILE:LINE`.
            rules: Packs, rule files or `Rules`, whose definitions and checks may be used.

        >>> arcwise.load("examples").explain("VERB & <obj>", "en-01:3").holds
        True
        """
        return warn_of(workflows.explain(self.project.with_rules(rules), formula, at))

    def stats(self, *by: str, where: str = "*", rules: RuleSource | None = None) -> "Stats":
        """Sizes, lengths, tags, relations and non-projectivity.

        Args:
            by: Keys. Each combination of their values gets figures of its own.
            where: Only the words at which this formula holds count, and their sentences.
            rules: Packs, rule files or `Rules`, whose definitions may be used.

        >>> arcwise.load("examples").stats(where="VERB").groups["all"]["words"]
        29
        """
        return warn_of(workflows.stats(self.project.with_rules(rules), by=by, where=where))

    def check(
        self, rules: RuleSource = defaults.CHECK_RULES, *, baseline: FilePath | None = None
    ) -> "list[Finding]":
        """What some checks find, in the order of the files, less what is waived.

        Args:
            rules: Packs, rule files or `Rules`.
            baseline: A file of known findings, which are left out.

        >>> [finding.rule for finding in arcwise.load("examples").check("examples/house.rules")]
        ['det-agrees']
        """
        return list(warn_of(workflows.check(self.project.with_rules(rules), baseline=baseline)))

    def repair(self, rules: RuleSource) -> "Treebank":
        """A new treebank. Its `rewritten` says what was changed, and what was passed over.

        Args:
            rules: Packs, rule files or `Rules`.

        >>> repaired = arcwise.load("examples/gaelic.conllu").repair("cosub-depictive")
        >>> [sentence.sent_id for sentence in repaired.rewritten]
        ['gd-05']
        """
        result = workflows.repair(self.project.with_rules(rules), detailed=True)
        repaired = Treebank(*result.value.load())
        warn_of(result)
        return repaired

    def score(
        self,
        system: "Treebank",
        *,
        where: str | None = None,
        whole_labels: bool = False,
        rules: RuleSource | None = None,
    ) -> "Scores":
        """A system's CoNLL 2018 scores, with this treebank as the gold.

        Args:
            system: The system's output for the same text.
            where: Only the gold words at which this formula holds count.
            whole_labels: Whether a relation is right only if its subtype is too.
            rules: Packs, rule files or `Rules`, whose definitions may be used.

        >>> gold = arcwise.load("examples")
        >>> gold.score(gold, where="VERB")["LAS"]
        100.0
        """
        gold = self.project.with_rules(rules)
        result = workflows.score(gold, system.project, where=where, whole_labels=whole_labels)
        (scores,) = warn_of(result)
        return scores

    def to_conllu(self) -> str:
        """The text of the files, one after another.

        >>> "# sent_id = en-01" in arcwise.load("examples").to_conllu()
        True
        """
        return b"".join(as_one_stream(self._corpus.pieces())).decode(errors="surrogateescape")

    def to_tokenlists(self) -> "Iterator[conllu.TokenList]":
        """Each sentence as the `conllu` library has it.

        >>> next(arcwise.load("examples").to_tokenlists())[1]["form"]
        'ferry'
        """
        return (sentence.to_tokenlist() for sentence in self)

    def write(self, path: FilePath) -> None:
        """Writes the text of the files as one file, all at once or not at all.

        Args:
            path: The file. If the treebank was read from just one, it may be that one.

        >>> arcwise.load("examples").write("both.conllu")
        """
        with self.project.writing(path, is_rewrite=True) as stream:
            stream.writelines(as_one_stream(self._corpus.pieces(), os.fspath(path)))

    @lazy
    def inventory(self) -> Inventory:
        """What occurs, with counts: `inventory.values("deprel")` and `inventory.keys("feats")`."""
        return Inventory(self._corpus.shards)

    @property
    def columns(self) -> set[str]:
        """The columns that any of the files has, as formulas name them."""
        return self._corpus.columns

    @property
    def word_count(self) -> int:
        """The number of words. Empty nodes and the lines of multiword tokens do not count."""
        return self._corpus.word_count

    def __len__(self) -> int:
        return self._corpus.sentence_count

    def __iter__(self) -> Iterator[Sentence]:
        for shard in self._corpus.shards:
            for number in range(shard.graph.sentence_count):
                yield Sentence(shard, number)

    def __contains__(self, item: object) -> bool:
        """For a sentence, or its id."""
        if isinstance(item, Sentence):
            return item.shard in self._corpus.shards
        return isinstance(item, str) and self._with_id(item) is not None

    def __getitem__(self, key: int | str) -> Sentence:
        """A sentence by its position, from 0, or the first one with this id."""
        if isinstance(key, str):
            sentence = self._with_id(key)
            if sentence is None:
                raise KeyError(key)
            return sentence
        position = range(len(self))[operator.index(key)]
        for shard in self._corpus.shards:
            if position < shard.graph.sentence_count:
                break
            position -= shard.graph.sentence_count
        return Sentence(shard, position)

    def __repr__(self) -> str:
        return f"<Treebank of {counted(len(self), 'sentence')}, {counted(self.word_count, 'word')}>"

    def _with_id(self, sent_id: str) -> Sentence | None:
        for shard in self._corpus.shards:
            numbers = where(shard.attributes.sentence_ids.equal_to(nfc(sent_id)))
            if len(numbers):
                return Sentence(shard, int(numbers[0]))
        return None
