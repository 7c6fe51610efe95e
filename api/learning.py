"""Better parses from a parser that cannot be retrained."""

import os
from collections.abc import Sequence
from functools import partial

from arcwise.bank import FilePath, Treebank
from arcwise.models import mira
from arcwise.models.labeller import TRUST
from arcwise.models.labeller import Labeller as Labeller
from arcwise.models.rule_learning import validation
from arcwise.models.rule_learning.validation import Learned as Learned
from arcwise.models.voting import Ensemble
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import Progress, no_progress
from arcwise.treebank.running.parallel import in_parallel


def learn(
    gold: Treebank,
    parsed: Treebank,
    *,
    folds: int = validation.FOLDS,
    progress: Progress = no_progress,
) -> Learned:
    """Repairs for a parser's errors, which `Treebank.repair` takes as the result's `rules`."""
    return validation.learn(gold.words, parsed.shards, folds, progress)


def train_labeller(
    gold: Treebank,
    *,
    features: Sequence[str] = (),
    templates: FilePath | None = None,
    epochs: int = mira.EPOCHS,
    progress: Progress = no_progress,
) -> Labeller:
    """`features` are formulas, and `templates` is a file to use instead of the shipped one."""
    return mira.train(
        gold.shards,
        formulas=[features] if isinstance(features, str) else features,
        templates=None if templates is None else os.fspath(templates),
        epochs=epochs,
        progress=progress,
    )


def relabel(bank: Treebank, model: Labeller | FilePath, *, trust: float = TRUST) -> Treebank:
    """The same trees with the model's relations. With `trust=0`, the old ones count for nothing."""
    labeller = model if isinstance(model, Labeller) else Labeller.load(model)
    work = partial(labeller.relabel, trust=trust, detailed=True)
    return bank.updated(list(in_parallel(work, bank.shards)))


def combine(
    *parses: Treebank,
    weights: Sequence[float] | None = None,
    gold: Treebank | None = None,
    projective: bool = False,
    progress: Progress = no_progress,
) -> Treebank:
    """The first parse, with the arcs that win the vote. `gold` weighs each parse by its LAS."""
    if weights is not None and gold is not None:
        raise ArcwiseError("give weights or gold, not both")
    ensemble = Ensemble([parse.words for parse in parses])
    outcomes = ensemble.outcomes(
        parses[0].shards,
        weights if gold is None else ensemble.accuracies(gold.words),
        projective=projective,
        detailed=True,
        progress=progress,
    )
    return parses[0].updated(list(outcomes))
