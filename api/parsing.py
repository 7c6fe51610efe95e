"""Parsers, and the probabilities that they give, for treebanks in memory."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arcwise import workflows
from arcwise.bank import Treebank
from arcwise.logic.language.ruleset import RuleSource
from arcwise.models.parsing.parser import Parser
from arcwise.models.parsing.validation import CrossValidation
from arcwise.models.parsing.worlds.matches import PROBABILITY
from arcwise.project import FilePath, Project
from arcwise.query.frequencies import Frequencies
from arcwise.treebank import defaults
from arcwise.treebank.running.execution import Progress, no_progress, reporting_to
from arcwise.warning import warn_of
from arcwise.workflows.querying import match_frame
from arcwise.workflows.rules_in_use import Names

if TYPE_CHECKING:
    import polars as pl


def train_parser(
    gold: Treebank,
    *,
    method: str = defaults.PARSING_METHODS[0],
    stack_on: str | Treebank | None = None,
    features: Sequence[str] = (),
    epochs: int = defaults.PARSING_EPOCHS,
    progress: Progress = no_progress,
) -> Parser:
    """A model that gives tagged words their heads and relations.

    Args:
        gold: The trees to learn from.
        method: `stacked`, `mst`, `arc-eager`, `swap`, `link2` or `bayes`.
        stack_on: Another method, whose parse the model reads; or the same text as some other parser
            has parsed it, and then the model needs that parser's trees in its input.
        features: Formulas whose truth is a further feature.
        epochs: How many times each stage goes through the words.
        progress: A function that is told how much is done, and of how much.

    >>> arcwise.train_parser(arcwise.load("examples/english.conllu"), method="mst")
    <Parser: mst, 29 labels>
    """
    result = workflows.train_parser(
        gold.project.with_rules(None),
        method=method,
        stack_on=_method_or_project(stack_on),
        features=features,
        epochs=epochs,
        execution=reporting_to(progress),
    )
    return warn_of(result)


def cross_validate(
    gold: Treebank,
    *,
    folds: int = defaults.PARSING_FOLDS,
    method: str = defaults.PARSING_METHODS[0],
    stack_on: str | Treebank | None = None,
    features: Sequence[str] = (),
    epochs: int = defaults.PARSING_EPOCHS,
    progress: Progress = no_progress,
) -> CrossValidation:
    """How well `train_parser` does on each stretch of a treebank, when trained on all the rest.

    Args:
        gold: The trees.
        folds: Into how many stretches the text is cut.
        method: As in `train_parser`.
        stack_on: As in `train_parser`.
        features: As in `train_parser`.
        epochs: As in `train_parser`.
        progress: A function that is told how much is done, and of how much.

    >>> gold = arcwise.load("examples/english.conllu")
    >>> len(arcwise.cross_validate(gold, folds=2, method="bayes").las)
    2
    """
    result = workflows.cross_validate(
        gold.project.with_rules(None),
        folds=folds,
        method=method,
        stack_on=_method_or_project(stack_on),
        features=features,
        epochs=epochs,
        execution=reporting_to(progress),
    )
    return warn_of(result)


def _method_or_project(stack_on: str | Treebank | None) -> str | Project | None:
    return stack_on.project if isinstance(stack_on, Treebank) else stack_on


def parse(
    bank: Treebank,
    model: Parser | FilePath | None = None,
    *,
    rules: RuleSource | None = None,
    select: Names = (),
    ignore: Names = (),
    trust: float = defaults.PARSING_TRUST,
    confidence: bool = False,
) -> Treebank:
    """The same words with new trees. Each sentence that still breaks a rule gets a warning.

    Args:
        bank: The tagged words, with or without trees.
        model: A parser, or its file. With none, the rules are the grammar.
        rules: Packs, rule files or `Rules`, whose checks the trees have to obey.
        select: The only checks to obey. A name may be a pattern such as `leaf-*`.
        ignore: Checks not to obey.
        trust: What is added to the probability of each arc that the treebank has already. With 0
            its trees count for nothing.
        confidence: Whether to write each arc's probability to MISC, as `ArcConfidence`.

    >>> bank = arcwise.load("examples/english.conllu")
    >>> parsed = arcwise.parse(bank, arcwise.train_parser(bank), rules="ud", trust=0)
    >>> len(parsed.query("root")) == len(bank)
    True
    """
    project = bank.project.with_rules(rules)
    result = workflows.parse(
        project,
        model,
        select=select,
        ignore=ignore,
        trust=trust,
        confidence=confidence,
        detailed=True,
    )
    parsed, edits = result.value.load()
    warn_of(result)
    return Treebank(parsed.with_rules(None), edits)


def probabilities(
    bank: Treebank,
    formula: str,
    model: Parser | FilePath,
    *show: str,
    rules: RuleSource | None = None,
    worlds: int = defaults.WORLDS,
    every_way: bool = False,
) -> "pl.DataFrame":
    """A Polars frame with a row for each possible match, and a column for its `probability`.

    Args:
        bank: The tagged words. Their own trees are not read.
        formula: The formula.
        model: A parser, or its file.
        show: Keys, each of which gets a further column.
        rules: Packs, rule files or `Rules`, whose definitions may be used.
        worlds: How many trees are drawn for each sentence.
        every_way: Whether each way in which the formula may hold is a match, and not each word.

    >>> bank = arcwise.load("examples/english.conllu")
    >>> arcwise.probabilities(bank, "<obj>", arcwise.train_parser(bank), "lemma").columns
    ['file', 'line', 'sent_id', 'word', 'form', 'probability', 'lemma']
    """
    project = bank.project.with_rules(rules)
    possible = workflows.possible_matches(
        project, formula, model, worlds=worlds, every_way=every_way
    )
    return warn_of(match_frame(project, warn_of(possible), [PROBABILITY, *show]))


def expected_counts(
    bank: Treebank,
    formula: str,
    model: Parser | FilePath,
    *keys: str,
    rules: RuleSource | None = None,
    beside: str | Sequence[str] = (),
    row_shares: bool = False,
    rates: bool = False,
    intervals: bool = False,
    worlds: int = defaults.WORLDS,
    every_way: bool = False,
) -> Frequencies:
    """As `Matches.by`, but each count is its mean over a parser's trees, and has an interval.

    Args:
        bank: The tagged words. Their own trees are not read.
        formula: The formula.
        model: A parser, or its file.
        keys: Attributes, captures or formulas. With none, all the matches are one row.
        rules: Packs, rule files or `Rules`, whose definitions may be used.
        beside: Further formulas, which are counted by the same keys.
        row_shares: Whether a share is of its row, and not of the whole table.
        rates: Whether to give rates per 1,000 words.
        intervals: Whether shares and rates have intervals too.
        worlds: How many trees are drawn for each sentence.
        every_way: Whether each way in which the formula holds is a match, and not each word.

    >>> bank = arcwise.load("examples/english.conllu")
    >>> arcwise.expected_counts(bank, "root", arcwise.train_parser(bank), "upos").to_frame().columns
    ['upos', 'count', 'count_low', 'count_high', 'share']
    """
    result = workflows.expected_counts(
        bank.project.with_rules(rules),
        formula,
        model,
        keys,
        beside=beside,
        row_shares=row_shares,
        rates=rates,
        intervals=intervals,
        worlds=worlds,
        every_way=every_way,
    )
    return warn_of(result)
