"""Better parses from a parser that cannot be retrained, for treebanks in memory."""

from collections.abc import Sequence

from arcwise import workflows
from arcwise.bank import Treebank
from arcwise.models.labeller import Labeller
from arcwise.models.rule_learning.validation import Learned
from arcwise.project import FilePath
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import Progress, no_progress, reporting_to
from arcwise.warning import warn_of


def learn(
    gold: Treebank,
    parsed: Treebank,
    *,
    folds: int = defaults.FOLDS,
    progress: Progress = no_progress,
) -> Learned:
    """Repairs for a parser's errors. `Treebank.repair` takes the result's `rules`.

    Args:
        gold: The corrected sentences.
        parsed: The parser's output for the same text.
        folds: Into how many parts cross-validation cuts the text.
        progress: A function that is told how much is done, and of how much.

    >>> text = arcwise.load("examples/english.conllu").to_conllu() * 8
    >>> parsed = arcwise.Treebank.from_text(text.replace("\\tnsubj\\t", "\\tsubject\\t"))
    >>> arcwise.learn(arcwise.Treebank.from_text(text), parsed).after
    100.0
    """
    execution = reporting_to(progress)
    project = parsed.project.with_rules(None)
    return warn_of(workflows.learn(project, gold.project, folds=folds, execution=execution))


def train_labeller(
    gold: Treebank,
    *,
    features: Sequence[str] = (),
    templates: FilePath | None = None,
    epochs: int = defaults.EPOCHS,
    progress: Progress = no_progress,
) -> Labeller:
    """A model that gives a word its relation, once its head is known.

    Args:
        gold: The trees to learn from.
        features: Formulas whose truth is a further feature.
        templates: A file of feature templates, in place of the shipped one.
        epochs: How many times training goes through the words.
        progress: A function that is told how much is done, and of how much.

    >>> "nsubj" in arcwise.train_labeller(arcwise.load("examples")).labels
    True
    """
    result = workflows.train_labeller(
        gold.project.with_rules(None),
        features=features,
        templates=templates,
        epochs=epochs,
        execution=reporting_to(progress),
    )
    return warn_of(result)


def relabel(
    bank: Treebank, model: Labeller | FilePath, *, trust: float = defaults.TRUST
) -> Treebank:
    """The same trees with a model's relations.

    Args:
        bank: The trees.
        model: A labeller, or its file.
        trust: How far ahead a word's own relation starts. With 0 it counts for nothing.

    >>> bank = arcwise.load("examples")
    >>> bank.score(arcwise.relabel(bank, arcwise.train_labeller(bank)))["UAS"]
    100.0
    """
    result = workflows.relabel(bank.project.with_rules(None), model, trust=trust, detailed=True)
    return Treebank(*result.value.load())


def combine(
    *parses: Treebank,
    weights: Sequence[float] | None = None,
    gold: Treebank | None = None,
    projective: bool = False,
    progress: Progress = no_progress,
) -> Treebank:
    """The first of several parses, with the arcs that win a vote among them all.

    Args:
        parses: Two or more, of the same words. An earlier one wins a tie.
        weights: One for each parse. By default they are equal.
        gold: Weigh each parse by its LAS on the sentences that this treebank has.
        projective: Whether to allow no crossing arcs.
        progress: A function that is told how much is done, and of how much.

    >>> bank = arcwise.load("examples/english.conllu")
    >>> worse = arcwise.Treebank.from_text(bank.to_conllu().replace("\\tobl\\t", "\\tnmod\\t"))
    >>> bank.score(arcwise.combine(worse, bank, bank))["LAS"]
    100.0
    """
    if len(parses) < 2:
        raise ArcwiseError("combining takes two parses or more")
    first, *others = (parse.project for parse in parses)
    result = workflows.combine(
        first.with_rules(None),
        *others,
        weights=weights,
        gold=None if gold is None else gold.project,
        projective=projective,
        detailed=True,
        execution=reporting_to(progress),
    )
    return Treebank(*result.value.load())
