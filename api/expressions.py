"""Multiword expressions, for treebanks in memory."""

from typing import TYPE_CHECKING

from arcwise import workflows
from arcwise.bank import Treebank
from arcwise.logic.language.ruleset import RuleSource
from arcwise.mwe.lexicon import Lexicon
from arcwise.mwe.scoring import ExpressionScores
from arcwise.project import FilePath
from arcwise.treebank import defaults
from arcwise.warning import warn_of

if TYPE_CHECKING:
    import polars as pl


def tag_expressions(
    bank: Treebank,
    lexicon: Lexicon | FilePath,
    *,
    longest: bool = False,
    rules: RuleSource | None = None,
) -> Treebank:
    """A new treebank, with a lexicon's expressions in its column PARSEME:MWE.

    Args:
        bank: The text.
        lexicon: A lexicon, or its file.
        longest: Whether to keep only the longest of expressions that overlap.
        rules: Packs, rule files or `Rules`, whose definitions slots and links may use.

    >>> tagged = arcwise.tag_expressions(arcwise.load("examples"), "examples/expressions.tsv")
    >>> tagged.query("parseme_mwe=*")[0].sent_id[:2]
    'gd'
    """
    result = workflows.tag_expressions(bank.project.with_rules(rules), lexicon, longest=longest)
    return Treebank(warn_of(result).load())


def find_expressions(
    bank: Treebank,
    lexicon: Lexicon | FilePath,
    *,
    longest: bool = False,
    rules: RuleSource | None = None,
) -> "pl.DataFrame":
    """A row for each occurrence: its place and its words, then its entry's row of the lexicon.

    Args:
        bank: The text.
        lexicon: A lexicon, or its file.
        longest: Whether to keep only the longest of expressions that overlap.
        rules: Packs, rule files or `Rules`, whose definitions slots and links may use.

    >>> arcwise.find_expressions(arcwise.load("examples"), "examples/expressions.tsv")["text"][1]
    'Thàinig dhachaigh'
    """
    project = bank.project.with_rules(rules)
    result = workflows.tag_expressions(project, lexicon, longest=longest, format="tsv")
    return warn_of(result).to_frame()


def learn_lexicon(
    bank: Treebank,
    *,
    min_precision: float = defaults.MIN_PRECISION,
    slots: bool = True,
    rules: RuleSource | None = None,
) -> Lexicon:
    """A lexicon learned from annotated expressions.

    Args:
        bank: Text with the column PARSEME:MWE.
        min_precision: Entries that are right less often than this are dropped.
        slots: Whether to guess entries with a slot, which stand for expressions not yet seen.
        rules: Packs, rule files or `Rules`, which may redefine the links.

    >>> tagged = arcwise.tag_expressions(arcwise.load("examples"), "examples/expressions.tsv")
    >>> len(arcwise.learn_lexicon(tagged))
    5
    """
    project = bank.project.with_rules(rules)
    result = workflows.learn_lexicon(project, min_precision=min_precision, slots=slots)
    return warn_of(result).lexicon


def score_expressions(gold: Treebank, system: Treebank) -> ExpressionScores:
    """PARSEME's expression and token measures, overall and by category.

    Args:
        gold: The right annotation.
        system: The system's, of the same words.

    >>> tagged = arcwise.tag_expressions(arcwise.load("examples"), "examples/expressions.tsv")
    >>> arcwise.score_expressions(tagged, tagged).overall.expression.f1
    100.0
    """
    return warn_of(workflows.score_expressions(gold.project.with_rules(None), system.project))


def rank_expressions(
    bank: Treebank,
    formula: str | None = None,
    *,
    by: str = defaults.RANKING_ATTRIBUTE,
    sort: str = defaults.RANKING_MEASURE,
    min_count: int = defaults.RANKING_MIN_COUNT,
    against: str = defaults.RANKING_BACKGROUND,
    rules: RuleSource | None = None,
) -> "pl.DataFrame":
    """Candidate expressions, best first.

    Args:
        bank: The text.
        formula: The words that this formula names are counted, or those that the check of this
            name does. By default, neighbouring words apart from punctuation.
        by: The attribute that stands for a word.
        sort: `llr`, `pmi` or `count`.
        min_count: Only what occurs this often is listed.
        against: Where the formula asks for particular words, `corpus` scores them against all the
            words in the same pattern, and `matches` only against each other.
        rules: Packs, rule files or `Rules`, whose definitions and checks may be used.

    >>> arcwise.rank_expressions(arcwise.load("examples")).columns
    ['expression', 'count', 'pmi', 'llr']
    """
    project = bank.project.with_rules(rules)
    result = workflows.rank_expressions(
        project, formula, by=by, sort=sort, min_count=min_count, against=against
    )
    return warn_of(result)
