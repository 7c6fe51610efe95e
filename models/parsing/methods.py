"""The methods of parsing by name: how each learns, and how its stage is read from a file."""

from typing import Any

from arcwise.models.parsing.bayes import BayesLearner, BayesStage
from arcwise.models.parsing.scorer import Scorer, table_bits
from arcwise.models.parsing.spanning import SpanningLearner, SpanningStage
from arcwise.models.parsing.stages import Learner, Stage
from arcwise.models.parsing.transitions.stage import TransitionLearner, TransitionStage
from arcwise.models.parsing.transitions.systems import SYSTEMS
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError

# In a recipe, this stands for the transition system that suits the treebank.
_TRANSITIONS = "transitions"
_STACKED = (_TRANSITIONS, "mst")
# Where more of the arcs than this are not projective, it pays that `swap` can draw them.
_FEW_CROSSINGS = 0.01


def stages_of(method: str, or_else: str = "") -> tuple[str, ...]:
    """The method of each stage, from the first to run."""
    if method not in defaults.PARSING_METHODS:
        known = ", ".join(filter(None, [*defaults.PARSING_METHODS, or_else]))
        raise ArcwiseError(f"unknown method {method!r}: use one of {known}")
    return _STACKED if method == "stacked" else (method,)


def suited(method: str, crossing_share: float) -> str:
    """The method of a stage, for a treebank in which this share of the arcs is not projective."""
    if method != _TRANSITIONS:
        return method
    return "swap" if crossing_share > _FEW_CROSSINGS else "arc-eager"


def learner_of(method: str, is_stacked: bool, word_count: int) -> Learner:
    bits = table_bits(word_count)
    if method in SYSTEMS:
        return TransitionLearner(method, is_stacked, bits)
    return BayesLearner() if method == "bayes" else SpanningLearner(is_stacked, bits)


def stage_from(content: dict[str, Any]) -> Stage:
    """Raises ValueError, among others, for content that makes no sense."""
    match content["method"]:
        case "mst":
            return SpanningStage(Scorer.of_content(content))
        case "bayes":
            return BayesStage.of_content(content)
        case method if method in SYSTEMS:
            return TransitionStage.of_content(method, content)
    raise ValueError("it names an unknown method")
