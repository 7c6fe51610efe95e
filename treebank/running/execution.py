"""Where work runs, how it is stopped, and who is told how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace

from arcwise.treebank.running.cancellation import Cancellation, raise_if_cancelled
from arcwise.treebank.running.workers import Executor, Threads

# Is told how much is done, and of how much if that is known.
Progress = Callable[[float, float | None], None]
# Is given the name of a stage, such as `reading`, and provides its Progress while the stage lasts.
ProgressDisplay = Callable[[str], AbstractContextManager[Progress]]


def no_progress(done: float, total: float | None) -> None:
    """Progress that is shown nowhere."""


def no_display(stage: str) -> AbstractContextManager[Progress]:
    return nullcontext(no_progress)


@dataclass(frozen=True)
class Execution:
    """How a workflow runs. It has no bearing on the result.

    Args:
        executor: `Threads` or a `Cluster`. By default, a thread for each core.
        cancellation: Stops the work when it is asked to.
        progress: Is called with the name of each long stage. It returns a context manager, which
            gives a function that is then told how much is done, and of how much.

    >>> execution = arcwise.Execution(arcwise.Threads(jobs=1))
    >>> project = arcwise.Project.open("examples")
    >>> arcwise.workflows.count(project, "VERB", execution=execution).value
    29
    """

    executor: Executor = field(default_factory=Threads)
    cancellation: Cancellation = field(default_factory=Cancellation)
    progress: ProgressDisplay = no_display


DEFAULT_EXECUTION = Execution()


def reporting_to(progress: Progress) -> Execution:
    """The default, with one function that is told of every stage's progress."""
    return Execution(progress=lambda stage: nullcontext(progress))


def in_this_process(execution: Execution) -> Execution:
    """For work whose results are too large to be sent from one process to another."""
    return replace(execution, executor=Threads(execution.executor.jobs))


@contextmanager
def stage(execution: Execution, name: str) -> Iterator[Progress]:
    """A long stretch of work. Reporting its progress is also a chance to be cancelled."""
    with execution.progress(name) as show:

        def advance(done: float, total: float | None) -> None:
            raise_if_cancelled(execution.cancellation)
            show(done, total)

        yield advance
