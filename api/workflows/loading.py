"""Reads a project's treebank into memory."""

from dataclasses import replace

from arcwise.project import Project
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.running.corpus import LoadedCorpus
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution, in_this_process
from arcwise.treebank.shard import Shard
from arcwise.workflows.reading import one_pass
from arcwise.workflows.result import Result


def load(project: Project, *, execution: Execution = DEFAULT_EXECUTION) -> Result[Project]:
    """The same project with its treebank in memory, where each further workflow is far quicker.

    Args:
        project: The treebank.
        execution: How the work runs. Loading always uses threads.

    >>> loaded = arcwise.workflows.load(arcwise.Project.open("examples")).value
    >>> loaded.corpus.word_count
    173
    """
    diagnostics: list[Diagnostic] = []
    shards = one_pass(project.corpus, Shard.build_indexes, in_this_process(execution), diagnostics)
    corpus = LoadedCorpus(list(shards), project.corpus.sources)
    return Result(replace(project, corpus=corpus), diagnostics)
