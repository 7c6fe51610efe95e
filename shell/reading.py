"""What the commands share in reading treebanks."""

import math
import sys
from argparse import Namespace
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING, TypeVar

from arcwise.display.text import counted
from arcwise.shell.terminal import progress, tell
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import format_named_by
from arcwise.treebank.reading.sources import STDIN, Source, find_sources
from arcwise.treebank.running.corpus import Corpus
from arcwise.treebank.shard import Shard

if TYPE_CHECKING:
    from arcwise.logic.language.builder import Definitions
    from arcwise.logic.language.ruleset import Rules

Result = TypeVar("Result")


def open_corpus(
    options: Namespace,
    paths: list[str] | None = None,
    *,
    fork_above: float = 1.5,
    find: Callable[[list[str], str | None], list[Source]] = find_sources,
) -> Corpus:
    """Beyond `fork_above` shards, processes repay their start and their own imports. With no
    such number, the shards are wanted here, and no cluster is used either.
    """
    paths = paths or options.paths
    if not paths and sys.stdin.isatty():
        raise ArcwiseError("name a treebank: a file, a folder, or - for standard input")
    sources = find(paths or [STDIN], options.input_format)
    skip_bad = getattr(options, "skip_bad", False)
    corpus = Corpus(sources, skip_bad=skip_bad, cache=not options.no_cache, jobs=options.jobs)
    if options.scheduler and fork_above < math.inf:
        corpus.use_cluster(options.scheduler, options.jobs)
    elif "polars" not in sys.modules:
        corpus.fork_workers(fork_above)
    return corpus


def held_corpus(options: Namespace, *paths: str) -> Corpus:
    """A corpus whose shards will stay in this process."""
    return open_corpus(options, list(paths), fork_above=math.inf)


def read_through(
    corpus: Corpus, work: Callable[[Shard], Result], *, bar: bool = True
) -> Iterator[Result]:
    """The work's result for each shard. Turn the bar off when results stream to the terminal."""
    with progress("reading", wanted=bar) as advance:
        for result in corpus.map(work):
            yield result
            advance(corpus.bytes_read, corpus.total_bytes)


def report_skipped(corpus: Corpus) -> None:
    if corpus.skip_bad:
        tell(f"skipped {counted(corpus.skipped, 'malformed sentence')}")


def chosen_format(options: Namespace, formats: Collection[str]) -> str:
    """What --format says, or else what the output's name does."""
    return options.format or format_named_by(options.output or "", formats)


def definitions(options: Namespace, corpus: Corpus) -> "Definitions":
    if not options.rules:
        return {}
    return load_rules(options.rules, corpus).defined


def load_rules(sources: list[str], corpus: Corpus) -> "Rules":
    from arcwise.logic.language.ruleset import Rules

    rules = Rules(*sources)
    rules.require(corpus.attributes)
    for warning in rules.warnings:
        tell(warning, "warning")
    return rules
