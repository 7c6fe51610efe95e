"""An edited treebank on its way somewhere: to a stream, into its own files, or into memory."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import replace

from arcwise.project import Project
from arcwise.repair.outcome import Outcome, Rewritten
from arcwise.repair.summary import EditSummary
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.sources import Piece, require_alike
from arcwise.treebank.running.corpus import LoadedCorpus
from arcwise.treebank.running.parallel import in_parallel
from arcwise.treebank.shard import Shard
from arcwise.treebank.writing.pieces import as_one_stream


class Rewriting:
    """What `repair`, `relabel` and `combine` give. Choose one of the methods, which does the work.

    Attributes:
        summary: The totals, once the work is done: `edits` by rule, `skips`, `changed` and
            `sentences`, and the `files` that differ.

    >>> project = arcwise.Project.open("examples/gaelic.conllu", rules="cosub-depictive")
    >>> rewriting = arcwise.workflows.repair(project).value
    >>> text = b"".join(rewriting.chunks())
    >>> rewriting.summary.changed
    1
    """

    def __init__(self, project: Project, outcomes: Iterable[Outcome], summary: EditSummary) -> None:
        self.summary = summary
        self._project = project
        self._outcomes = outcomes
        self._observers: list[Callable[[list[Rewritten]], None]] = []
        self._has_begun = False

    def watch(self, observer: Callable[[list[Rewritten]], None]) -> None:
        """Lets a function see the edited sentences as they go by, as for a log.

        Args:
            observer: Is called with each shard's list of them. The run has to be `detailed`.

        >>> project = arcwise.Project.open("examples/gaelic.conllu", rules="cosub-depictive")
        >>> rewriting = arcwise.workflows.repair(project, detailed=True).value
        >>> rewriting.watch(lambda sentences: print(len(sentences)))
        >>> text = b"".join(rewriting.chunks())
        1
        """
        self._observers.append(observer)

    def chunks(self, file_name: str = "") -> Iterator[bytes]:
        """The new text of all the files, as one stream of bytes.

        Args:
            file_name: The name that the result will have, if any. One whose ending promises
                another format is refused.

        >>> project = arcwise.Project.open("examples/gaelic.conllu", rules="cosub-depictive")
        >>> with project.writing("depictive.conllu", is_treebank=True) as stream:
        ...     stream.writelines(arcwise.workflows.repair(project).value.chunks())
        """
        corpus = self._project.corpus
        if not corpus.is_loaded:
            # Or the stream would stop halfway.
            for source in corpus.sources:
                require_alike(corpus.sources[0], source)
        return as_one_stream(self._pieces(), file_name)

    def sentences(self) -> Iterator[Rewritten]:
        """Each edited sentence of a `detailed` run, with its `old` and `new` text and its `edits`.

        >>> project = arcwise.Project.open("examples/gaelic.conllu", rules="cosub-depictive")
        >>> rewriting = arcwise.workflows.repair(project, detailed=True).value
        >>> [sentence.sent_id for sentence in rewriting.sentences()]
        ['gd-05']
        """
        for outcome in self._counted():
            yield from outcome.details

    def write_in_place(self) -> None:
        """Replaces the files that change, once all are written in full; or else none.

        >>> project = arcwise.Project.open("examples/gaelic.conllu", rules="cosub-depictive")
        >>> arcwise.workflows.repair(project).value.write_in_place()
        """
        for source in self._project.corpus.sources:
            if not source.is_file:
                raise ArcwiseError(f"{source.name} is not a file, so it cannot be changed in place")
        self._project.files.write_in_place(self._pieces(), self.summary.files)

    def load(self) -> tuple[Project, list[Rewritten]]:
        """The project with the edited treebank in memory, and what `sentences` would give.

        >>> project = arcwise.Project.open("examples/gaelic.conllu", rules="cosub-depictive")
        >>> edited, sentences = arcwise.workflows.repair(project).value.load()
        >>> arcwise.workflows.count(edited, "nonprojective").value
        1
        """
        corpus = self._project.corpus
        old_shards = corpus.shards if isinstance(corpus, LoadedCorpus) else ()
        outcomes = list(self._counted())

        def new_shard(number: int) -> Shard:
            outcome = outcomes[number]
            # Joins can make one shard of several, and then the numbers no longer correspond.
            if len(old_shards) == len(outcomes) and not outcome.changed:
                # The copy shares the arrays, but can move if an earlier shard gains or loses lines.
                return copy(old_shards[number])
            return Shard(outcome.pieces)

        shards = in_parallel(new_shard, range(len(outcomes)))
        edited = replace(self._project, corpus=LoadedCorpus.of_new_shards(shards, corpus.sources))
        return edited, [sentence for outcome in outcomes for sentence in outcome.details]

    def _pieces(self) -> Iterator[Piece]:
        for outcome in self._counted():
            yield from outcome.pieces

    def _counted(self) -> Iterator[Outcome]:
        if self._has_begun:
            # Going on would give an empty treebank, which could then be written over a full one.
            raise ArcwiseError("this result has been used already; run the workflow again")
        self._has_begun = True
        for outcome in self._outcomes:
            self.summary.add(outcome)
            for observer in self._observers:
                observer(outcome.details)
            yield outcome
