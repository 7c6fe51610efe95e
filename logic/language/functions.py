"""The functions of values: what each takes, and what kind of value it gives."""

from enum import Enum, auto
from typing import NamedTuple

from arcwise.logic.language import syntax as s
from arcwise.treebank.attributes import NUMBERS


class Takes(Enum):
    """A kind of argument."""

    VALUE = auto()
    NUMBER = auto()  # a value that is read as a number
    CONSTANT = auto()  # a number as it stands
    TEXT = auto()  # a text in quotes
    PATTERN = auto()
    FORMULA = auto()
    WORD = auto()
    WORD_OR_ROOT = auto()


class Function(NamedTuple):
    """A function's arguments.

    Attributes:
        usage: How it is written, for a message.
        required: The kinds of the arguments that it always has.
        optional: The kind of one more that it may have.
        repeats: Whether it may have any number of those.
    """

    usage: str
    required: tuple[Takes, ...]
    optional: Takes | None = None
    repeats: bool = False

    def kinds(self, count: int) -> list[Takes] | None:
        """The kinds of so many arguments, or None if it does not take that many."""
        further = count - len(self.required)
        if further == 0:
            return list(self.required)
        if further < 0 or self.optional is None or (further > 1 and not self.repeats):
            return None
        return [*self.required, *[self.optional] * further]


_OF_ONE_TEXT = ("lower", "upper", "capitalize", "whole", "main_type", "subtype", "deep")
FUNCTIONS = {
    **{name: Function(f"{name}(value)", (Takes.VALUE,)) for name in _OF_ONE_TEXT},
    "replace": Function(
        'replace(value, /pattern/, "text")', (Takes.VALUE, Takes.PATTERN, Takes.TEXT)
    ),
    "extract": Function("extract(value, /pattern/)", (Takes.VALUE, Takes.PATTERN)),
    "lookup": Function('lookup(value, "table.tsv")', (Takes.VALUE, Takes.TEXT), Takes.CONSTANT),
    "row": Function("row(value, value, …)", (Takes.VALUE, Takes.VALUE), Takes.VALUE, repeats=True),
    "if": Function("if(formula, value, other value)", (Takes.FORMULA, Takes.VALUE), Takes.VALUE),
    "abs": Function("abs(number)", (Takes.NUMBER,)),
    "round": Function("round(number)", (Takes.NUMBER,)),
    "min": Function("min(number, number, …)", (Takes.NUMBER,) * 2, Takes.NUMBER, repeats=True),
    "max": Function("max(number, number, …)", (Takes.NUMBER,) * 2, Takes.NUMBER, repeats=True),
    "interval": Function(
        "interval(number, 5) for a width, or interval(number, 1, 2, 5, …) for ascending bounds",
        (Takes.NUMBER, Takes.CONSTANT),
        Takes.CONSTANT,
        repeats=True,
    ),
    "position": Function("position(word)", (Takes.WORD,)),
    "order": Function("order(s, v, o)", (Takes.WORD,) * 2, Takes.WORD, repeats=True),
    "precedence": Function("precedence(s, v, o)", (Takes.WORD,), Takes.WORD, repeats=True),
    "frame": Function("frame(word), or frame(word, formula)", (Takes.WORD,), Takes.FORMULA),
    "shape": Function("shape(word), or shape(word, formula)", (Takes.WORD,), Takes.FORMULA),
    "features": Function("features(word)", (Takes.WORD,)),
    "label": Function("label(head, dependent)", (Takes.WORD_OR_ROOT, Takes.WORD)),
    "probability": Function("probability(formula)", (Takes.FORMULA,)),
    "arcs": Function("arcs(head, dependent)", (Takes.WORD_OR_ROOT, Takes.WORD)),
}
ARITHMETIC = ("*", "/", "abs", "round", "min", "max", "position", "probability")
# These give one of their last arguments, whatever its kind.
CHOICES = ("else", "if")
# These read more than the attributes that their arguments name.
STRUCTURAL = ("frame", "shape", "features", "label", "arcs")
# Where a function takes a word or the root, this stands for the root.
ROOT = s.Literal("root")


def options(choice: s.Call) -> tuple[s.Node, ...]:
    """The values among which `else` or `if` chooses."""
    return choice.arguments[1:] if choice.function == "if" else choice.arguments


def is_numeric(term: s.Node) -> bool:
    """Whether the term is a number, whatever the data says."""
    match term:
        case s.Attribute(key):
            return key in NUMBERS
        case s.Call(function) if function in CHOICES:
            return all(map(is_numeric, options(term)))
        case s.Call(function):
            return function in ARITHMETIC
    return isinstance(term, s.Number | s.Count | s.Sum)


def is_text(term: s.Node) -> bool:
    """Whether the term is meant as text, even where it looks like a number."""
    match term:
        case s.Call(function) if function in CHOICES:
            return any(map(is_text, options(term)))
        case s.Call(function):
            # What is taken out of a text or of a table may well be a number.
            return function not in (*ARITHMETIC, "extract", "lookup", "whole")
    return isinstance(term, s.Literal | s.Joined | s.Listing | s.ArcLabel)
