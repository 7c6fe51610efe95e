"""The workflows that improve the output of a parser that cannot be retrained."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

from arcwise.compare.words import Words
from arcwise.display.text import counted
from arcwise.models import mira
from arcwise.models.labeller import Labeller
from arcwise.models.labelling import relabel_shard
from arcwise.models.rule_learning.validation import Learned, learn_rules
from arcwise.models.voting import Ensemble
from arcwise.project import FilePath, Project
from arcwise.repair.outcome import Outcome
from arcwise.repair.summary import EditSummary
from arcwise.treebank import defaults
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.cancellation import run_cancellable
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution, stage
from arcwise.workflows.reading import OtherTreebank, one_pass, other_corpus, read_shards, read_words
from arcwise.workflows.result import Result
from arcwise.workflows.rewriting import Rewriting


def learn(
    project: Project,
    gold: OtherTreebank,
    *,
    folds: int = defaults.FOLDS,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Learned]:
    """Repairs for a parser's errors, learned from its output and the corrections.

    Args:
        project: The parser's output.
        gold: The corrected sentences, as a path or a project.
        folds: Into how many parts cross-validation cuts the text.
        execution: How the work runs. Learning always happens in this process.

    >>> parsed = arcwise.Project.open("examples/english.conllu")
    >>> arcwise.workflows.learn(parsed, "examples/english.conllu").value.kept
    []
    """
    diagnostics: list[Diagnostic] = []
    gold_words = read_words(other_corpus(project, gold), execution, diagnostics)
    shards = read_shards(project.corpus, execution, diagnostics)
    with stage(execution, "learning") as progress:
        task = partial(learn_rules, gold_words, folds=folds, progress=progress)
        return Result(run_cancellable(execution.cancellation, task, shards), diagnostics)


def train_labeller(
    project: Project,
    *,
    features: str | Sequence[str] = (),
    templates: FilePath | None = None,
    epochs: int = defaults.EPOCHS,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Labeller]:
    """A model that gives a word its relation, once its head is known.

    Args:
        project: The gold trees.
        features: Formulas whose truth is a further feature.
        templates: A file of feature templates, in place of the shipped one.
        epochs: How many times training goes through the words.
        execution: How the work runs. Training always happens in this process.

    >>> result = arcwise.workflows.train_labeller(arcwise.Project.open("examples/english.conllu"))
    >>> result.diagnostics[0].message
    'learned 29 labels from 120 words'
    """
    formulas = [features] if isinstance(features, str) else features
    template_file = os.fspath(templates) if templates else None
    if template_file:
        project.files.add_inputs([template_file])
    diagnostics: list[Diagnostic] = []
    shards = read_shards(project.corpus, execution, diagnostics)
    with stage(execution, "training") as progress:
        labeller = mira.train(
            shards, formulas=formulas, templates=template_file, epochs=epochs, progress=progress
        )
    words = sum(shard.graph.word_count for shard in shards)
    message = f"learned {counted(len(labeller.labels), 'label')} from {counted(words, 'word')}"
    return Result(labeller, [Diagnostic.note("trained", message), *diagnostics])


def relabel(
    project: Project,
    model: Labeller | FilePath,
    *,
    trust: float = defaults.TRUST,
    detailed: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Rewriting]:
    """The same trees with a model's relations. No file changes until the result is written.

    Args:
        project: The trees.
        model: A labeller, or its file.
        trust: How far ahead a word's own relation starts. With 0 it counts for nothing.
        detailed: Whether to keep a record of each edit.
        execution: How the work runs.

    >>> project = arcwise.Project.open("examples/english.conllu")
    >>> model = arcwise.workflows.train_labeller(project).value
    >>> relabelled, _ = arcwise.workflows.relabel(project, model).value.load()
    """
    if not isinstance(model, Labeller):
        project.files.add_inputs([os.fspath(model)])
        model = Labeller.load(model)
    diagnostics: list[Diagnostic] = []
    work = partial(relabel_shard, model, trust=trust, detailed=detailed)
    outcomes = one_pass(project.corpus, work, execution, diagnostics)
    return Result(Rewriting(project, outcomes, EditSummary()), diagnostics)


def combine(
    project: Project,
    *others: OtherTreebank,
    weights: Sequence[float] | None = None,
    gold: OtherTreebank | None = None,
    projective: bool = False,
    detailed: bool = False,
    execution: Execution = DEFAULT_EXECUTION,
) -> Result[Rewriting]:
    """The first of several parses, with the arcs that win a vote among them all.

    Args:
        project: The first parse. It wins ties, and gives all the other columns.
        others: Further parses of the same words, as paths or projects.
        weights: One for each parse. By default they are equal.
        gold: Weigh each parse by its LAS on the sentences that this treebank has.
        projective: Whether to allow no crossing arcs.
        detailed: Whether to keep a record of each edit.
        execution: How the work runs. Combining always happens in this process.

    >>> path = "examples/english.conllu"
    >>> combined = arcwise.workflows.combine(arcwise.Project.open(path), path, path).value
    >>> b"".join(combined.chunks()).decode() == arcwise.load(path).to_conllu()
    True
    """
    if weights is not None and gold is not None:
        raise ArcwiseError("give weights or gold, not both")
    corpora = [other_corpus(project, other) for other in others]
    diagnostics: list[Diagnostic] = []
    shards = read_shards(project.corpus, execution, diagnostics)
    parses = [Words.joined(map(Words.of, shards))]
    parses += [read_words(corpus, execution, diagnostics) for corpus in corpora]
    ensemble = Ensemble(parses)
    if gold is not None:
        weights = ensemble.accuracies(
            read_words(other_corpus(project, gold), execution, diagnostics)
        )
        message = f"using --weights {','.join(map(str, weights))}"
        diagnostics.append(Diagnostic.note("weights", message))

    def outcomes() -> Iterator[Outcome]:
        with stage(execution, "combining") as progress:
            yield from ensemble.outcomes(
                shards, weights, projective=projective, detailed=detailed, progress=progress
            )

    return Result(Rewriting(project, outcomes(), EditSummary()), diagnostics)
