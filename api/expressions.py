"""Multiword expressions in a treebank that is held in memory."""

import warnings
from typing import TYPE_CHECKING

from arcwise.bank import FilePath, Treebank
from arcwise.logic.language.ruleset import Rules, RuleSource
from arcwise.mwe import ranking
from arcwise.mwe.cupt import declared_once
from arcwise.mwe.index import LexiconIndex
from arcwise.mwe.learning import MIN_PRECISION, LexiconLearner
from arcwise.mwe.lexicon import Lexicon as Lexicon
from arcwise.mwe.scoring import Annotated
from arcwise.mwe.scoring import ExpressionScores as ExpressionScores
from arcwise.mwe.tagging import Tagger, listing
from arcwise.treebank.errors import ArcwiseWarning
from arcwise.treebank.running.parallel import in_parallel
from arcwise.treebank.shard import Shard

if TYPE_CHECKING:
    import polars as pl


def tag_expressions(
    bank: Treebank,
    lexicon: Lexicon | FilePath,
    *,
    longest: bool = False,
    rules: RuleSource | None = None,
) -> Treebank:
    """A new treebank, with the lexicon's expressions in its PARSEME:MWE column."""
    tagger = Tagger(_index(bank, _loaded(lexicon), rules), "cupt", longest)
    parts = [tagged.result for tagged in in_parallel(tagger.in_shard, bank.shards)]
    pieces = declared_once(piece for part in parts for piece in part)
    shards = [Shard([next(pieces) for _ in part]) for part in parts]
    end = None
    for shard in shards:
        end = shard.origins.follow(end)
    return Treebank(shards)


def find_expressions(
    bank: Treebank,
    lexicon: Lexicon | FilePath,
    *,
    longest: bool = False,
    rules: RuleSource | None = None,
) -> "pl.DataFrame":
    """A row for each occurrence: its place and its words, then its entry's row of the lexicon."""
    import polars as pl

    loaded = _loaded(lexicon)
    tagger = Tagger(_index(bank, loaded, rules), "table", longest)
    found = in_parallel(tagger.in_shard, bank.shards)
    return pl.concat(listing(tagged.result, loaded) for tagged in found)


def learn_lexicon(
    bank: Treebank,
    *,
    min_precision: float = MIN_PRECISION,
    slots: bool = True,
    rules: RuleSource | None = None,
) -> Lexicon:
    """The entries that are right at least this often in the treebank's PARSEME:MWE column."""
    return LexiconLearner(min_precision, slots, _rules(bank, rules).defined).learn(bank.shards)


def score_expressions(gold: Treebank, system: Treebank) -> ExpressionScores:
    """PARSEME's expression and token measures, overall and by category."""
    return ExpressionScores.of(
        *(Annotated.joined(in_parallel(Annotated.of, bank.shards)) for bank in (gold, system))
    )


def rank_expressions(
    bank: Treebank,
    formula: str | None = None,
    *,
    by: str = "lemma",
    sort: str = "llr",
    min_count: int = 2,
    rules: RuleSource | None = None,
) -> "pl.DataFrame":
    """Candidates, best first: neighbours, or the words that a formula or a check names."""
    query = ranking.pattern(formula, bank.columns, _rules(bank, rules))
    keys = ranking.word_keys(query, by)
    tallies = in_parallel(lambda shard: ranking.tally_ways(query.run(shard), keys), bank.shards)
    return ranking.ranked(tallies, len(keys), sort, min_count)


def _loaded(lexicon: Lexicon | FilePath) -> Lexicon:
    return lexicon if isinstance(lexicon, Lexicon) else Lexicon.read(lexicon)


def _rules(bank: Treebank, source: RuleSource | None) -> Rules:
    return Rules() if source is None else bank._rules(source)


def _index(bank: Treebank, lexicon: Lexicon, rules: RuleSource | None) -> LexiconIndex:
    index = LexiconIndex(lexicon, bank.columns, _rules(bank, rules).defined)
    for warning in index.warnings:
        warnings.warn(warning, ArcwiseWarning, stacklevel=3)
    return index
