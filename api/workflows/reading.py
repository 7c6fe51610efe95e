"""What the workflows share in going through corpora."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from arcwise.display.text import counted
from arcwise.project import FilePath, Project, flat_paths
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.corpus import Corpus
from arcwise.treebank.running.execution import Execution, in_this_process
from arcwise.treebank.shard import Shard

if TYPE_CHECKING:
    from arcwise.compare.words import Words

Value = TypeVar("Value")
# A second treebank, such as a gold one.
OtherTreebank = Project | FilePath

SKIPPED = "skipped"


def other_corpus(project: Project, treebank: OtherTreebank) -> Corpus:
    """A path is read as the project's own files are. Either way, the project knows of its files."""
    if isinstance(treebank, Project):
        project.files.add_inputs(treebank.files.inputs)
        return treebank.corpus
    return project.reading.corpus(flat_paths([treebank]), project.files)


def skipped_sentences(corpus: Corpus) -> list[Diagnostic]:
    """A note, if the last pass left out malformed sentences. To leave out all is an error."""
    if not corpus.skipped:
        return []
    message = f"skipped {counted(corpus.skipped, 'malformed sentence')}"
    if corpus.is_empty:
        raise ArcwiseError(f"{message}, and no other is left; `arcwise check` says what is wrong")
    return [Diagnostic.note(SKIPPED, message)]


def one_pass(
    corpus: Corpus,
    work: Callable[[Shard], Value],
    execution: Execution,
    diagnostics: list[Diagnostic],
) -> Iterator[Value]:
    """The work's value for each shard. At the end, what was left out is added to `diagnostics`."""
    yield from corpus.map(work, execution)
    diagnostics += skipped_sentences(corpus)


def read_shards(corpus: Corpus, execution: Execution, diagnostics: list[Diagnostic]) -> list[Shard]:
    """The whole corpus in memory."""
    return list(one_pass(corpus, lambda shard: shard, in_this_process(execution), diagnostics))


def read_words(
    corpus: Corpus, execution: Execution, diagnostics: list[Diagnostic], keys: Sequence[str] = ()
) -> "Words":
    """The corpus's words as arrays: FORM, HEAD, DEPREL and the columns in `keys`."""
    from arcwise.compare.words import Words

    work = partial(Words.of, keys=keys)
    return Words.joined(one_pass(corpus, work, in_this_process(execution), diagnostics))
