"""Query, check and repair dependency treebanks with modal logic.

>>> import arcwise
>>> bank = arcwise.load("examples")
>>> len(bank.query("VERB & <nsubj> PRON")) > 0
True
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arcwise.bank import Treebank as Treebank
    from arcwise.bank import load as load
    from arcwise.check.findings import Finding as Finding
    from arcwise.compare.scoring import Scores as Scores
    from arcwise.converting import convert as convert
    from arcwise.expressions import ExpressionScores as ExpressionScores
    from arcwise.expressions import Lexicon as Lexicon
    from arcwise.expressions import find_expressions as find_expressions
    from arcwise.expressions import learn_lexicon as learn_lexicon
    from arcwise.expressions import rank_expressions as rank_expressions
    from arcwise.expressions import score_expressions as score_expressions
    from arcwise.expressions import tag_expressions as tag_expressions
    from arcwise.learning import Labeller as Labeller
    from arcwise.learning import Learned as Learned
    from arcwise.learning import combine as combine
    from arcwise.learning import learn as learn
    from arcwise.learning import relabel as relabel
    from arcwise.learning import train_labeller as train_labeller
    from arcwise.logic.language.errors import FormulaError as FormulaError
    from arcwise.logic.language.ruleset import Rules as Rules
    from arcwise.matches import Match as Match
    from arcwise.matches import Matches as Matches
    from arcwise.query.frequencies import Frequencies as Frequencies
    from arcwise.repair.editor import RepairError as RepairError
    from arcwise.sentence import Sentence as Sentence
    from arcwise.sentence import Word as Word
    from arcwise.treebank.errors import ArcwiseError as ArcwiseError
    from arcwise.treebank.errors import ArcwiseWarning as ArcwiseWarning
    from arcwise.treebank.errors import LimitError as LimitError
    from arcwise.treebank.errors import ReadError as ReadError

# Loaded on first use, so that `arcwise --help` does not wait for NumPy.
_HOMES = {
    "bank": ("Treebank", "load"),
    "converting": ("convert",),
    "expressions": (
        "ExpressionScores",
        "Lexicon",
        "find_expressions",
        "learn_lexicon",
        "rank_expressions",
        "score_expressions",
        "tag_expressions",
    ),
    "learning": ("Labeller", "Learned", "combine", "learn", "relabel", "train_labeller"),
    "logic.language.errors": ("FormulaError",),
    "matches": ("Match", "Matches"),
    "query.frequencies": ("Frequencies",),
    "check.findings": ("Finding",),
    "logic.language.ruleset": ("Rules",),
    "repair.editor": ("RepairError",),
    "compare.scoring": ("Scores",),
    "sentence": ("Sentence", "Word"),
    "treebank.errors": ("ArcwiseError", "ArcwiseWarning", "LimitError", "ReadError"),
}


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(name for names in _HOMES.values() for name in names)
