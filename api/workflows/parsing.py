"""The workflows that train a parser, and parse with it."""

import os
from functools import partial

from arcwise.display.text import counted
from arcwise.models.labelling import require_trust
from arcwise.models.parsing import training
from arcwise.models.parsing.applying import parse_shard
from arcwise.models.parsing.parser import Parser
from arcwise.project import FilePath, Project
from arcwise.repair.summary import EditSummary
from arcwise.treebank import defaults
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution, stage
from arcwise.workflows.reading import one_pass, read_shards
from arcwise.workflows.result import Result
from arcwise.workflows.rewriting import Rewriting


def train_parser(
    project: Project,
    *,
    method: str = defaults.PARSING_METHODS[0],
    epochs: int = defaults.PARSING_EPOCHS,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Parser]:
    """A model that gives tagged words their heads and relations.

    Args:
        project: The gold trees.
        method: `stacked`, or `mst`, which is faster and less accurate.
        epochs: How many times each stage goes through the words.
        execution: How the work runs. Training always happens in this process.

    >>> result = arcwise.workflows.train_parser(arcwise.Project.open("examples/english.conllu"))
    >>> result.diagnostics[0].message
    'learned to parse from 120 words'
    """
    diagnostics: list[Diagnostic] = []
    shards = read_shards(project.corpus, execution, diagnostics)
    with stage(execution, "training") as progress:
        parser = training.train(shards, method=method, epochs=epochs, progress=progress)
    words = sum(shard.graph.word_count for shard in shards)
    message = f"learned to parse from {counted(words, 'word')}"
    return Result(parser, [Diagnostic.note("trained", message), *diagnostics])


def parse(
    project: Project,
    model: Parser | FilePath,
    *,
    trust: float = defaults.PARSING_TRUST,
    detailed: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Rewriting]:
    """The same words with a model's trees. No file changes until the result is written.

    Args:
        project: The tagged words, with or without trees.
        model: A parser, or its file.
        trust: What is added to the probability of each arc that the input has already. With 0 the
            input's trees count for nothing.
        detailed: Whether to keep a record of each edit.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples/english.conllu")
    >>> model = arcwise.workflows.train_parser(project).value
    >>> parsed, _ = arcwise.workflows.parse(project, model).value.load()
    """
    require_trust(trust)
    if not isinstance(model, Parser):
        project.files.add_inputs([os.fspath(model)])
        model = Parser.load(model)
    diagnostics: list[Diagnostic] = []
    work = partial(parse_shard, model, trust=trust, detailed=detailed)
    outcomes = one_pass(project.corpus, work, execution, diagnostics)
    return Result(Rewriting(project, outcomes, EditSummary()), diagnostics)
