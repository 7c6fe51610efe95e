"""From a command's options to what a workflow takes: a project and an execution."""

import math
import sys
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from arcwise.display.formats import format_named_by
from arcwise.shell.arguments import Options
from arcwise.shell.terminal import has_piped_input, is_standard_output, progress_bar

if TYPE_CHECKING:
    from arcwise.project import Project
    from arcwise.treebank.running.execution import Execution
    from arcwise.treebank.running.workers import Executor

# Beyond so many shards, worker processes repay their start and their own imports.
_FORK_ABOVE_SHARDS = 1.5


def open_project(
    options: Options,
    paths: Sequence[str] | None = None,
    *,
    empty_input_is_none: bool = False,
) -> "Project":
    """The project that the options describe.

    With no paths, it reads what is piped in, or else the paths of the settings.

    Args:
        options: The command's options.
        paths: The treebank, if the options do not have it as `paths`.
        empty_input_is_none: Whether an empty standard input counts as none, as in a CI job.
    """
    from arcwise.project import Project
    from arcwise.treebank.reading.sources import STDIN

    def opened(chosen: Sequence[str]) -> "Project":
        return Project.open(
            chosen,
            rules=getattr(options, "rules", None),
            format=options.input_format,
            tags=getattr(options, "tags", None),
            skip_bad=options.skip_bad,
            cache=not options.no_cache,
        )

    paths = paths or options.paths
    if paths or not has_piped_input():
        return opened(paths)
    project = opened([STDIN])
    if empty_input_is_none and project.settings.paths and project.corpus.sources[0].is_empty_stream:
        return opened([])
    return project


def streaming_execution(
    options: Options,
    project: "Project",
    *,
    fork_above: float = _FORK_ABOVE_SHARDS,
    writes_as_it_goes: bool = False,
) -> "Execution":
    """For a command that works shard by shard. Call it before any work, since it may fork.

    Args:
        options: The command's options.
        project: What it reads.
        fork_above: From how many shards on, processes are worth starting.
        writes_as_it_goes: Whether results come out while it runs. A progress bar would then get
            among them on a terminal.
    """
    executor = _streaming_executor(options, project, fork_above)
    return _execution(options, executor, writes_as_it_goes)


def local_execution(options: Options, *, writes_as_it_goes: bool = False) -> "Execution":
    """For a command that holds its treebanks in this process."""
    from arcwise.treebank.running.workers import Threads

    return _execution(options, Threads(options.jobs), writes_as_it_goes)


def _streaming_executor(options: Options, project: "Project", fork_above: float) -> "Executor":
    from arcwise.treebank.running.corpus import FileCorpus
    from arcwise.treebank.running.workers import Processes, Threads

    if options.scheduler:
        from arcwise.treebank.running.cluster import Cluster

        return Cluster(options.scheduler, options.jobs)
    threads = Threads(options.jobs)
    corpus = project.corpus
    can_fork = options.may_fork and Processes.available and threads.jobs > 1
    if can_fork and isinstance(corpus, FileCorpus) and corpus.likely_shards > fork_above:
        return Processes(min(threads.jobs, math.ceil(corpus.likely_shards)))
    return threads


def _execution(options: Options, executor: "Executor", writes_as_it_goes: bool) -> "Execution":
    from arcwise.treebank.running.execution import Execution

    if writes_as_it_goes and is_standard_output(options.output) and sys.stdout.isatty():
        return Execution(executor)
    return Execution(executor, progress=progress_bar)


def chosen_format(options: Options, formats: Collection[str]) -> str:
    """What --format says, or else what the output's name does."""
    return options.format or format_named_by(options.output or "", formats)
