"""Builds the calls of functions, and checks their arguments."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import EXPECTED_WORD, has_group, inline_flags, unquoted
from arcwise.logic.language.functions import FUNCTIONS, ROOT, Takes
from arcwise.logic.language.parser import Parsed
from arcwise.logic.language.terms import build_value, sole_operand
from arcwise.treebank.reading.tables import read_table
from arcwise.treebank.universal import FEATURES

if TYPE_CHECKING:
    from arcwise.logic.language.builder import Builder

# In a replacement, `$$` is a dollar sign, and `${name}` or `$name` is a group.
_GROUP_REFERENCE = r"\$\$|\$\{(\w+)\}|\$(\w+)"

_Written = Parsed | Token


def build_call(
    builder: "Builder", tree: Parsed, scope: s.Names, first: s.Term | None = None
) -> s.Call:
    """A call of a function of values. `first` is its first argument, if that is built already."""
    children: list[Any] = tree.children
    name, *written = children
    function = FUNCTIONS[name]
    kinds = function.kinds(len(written))
    if kinds is None:
        raise builder.error(f"write {function.usage}", tree)
    arguments: list[s.Node] = [first] if first else []
    for kind, part in list(zip(kinds, written, strict=True))[len(arguments) :]:
        argument = _argument(builder, kind, part, scope)
        if argument is None:
            raise builder.error(f"write {function.usage}", part)
        arguments.append(argument)

    match name, arguments:
        case "lookup", [key, *_]:
            arguments = [key, _table(builder, arguments, _token(written[1]))]
        case "replace", [_, s.Pattern() as pattern, s.Literal(replacement)]:
            _require_groups(builder, pattern, replacement, written[2])
        case "extract", [_, s.Pattern() as pattern] if not has_group(pattern):
            raise builder.error("put brackets around the part to take", written[1])
        case "probability", [body] if len(s.word_names(body.free)) < len(body.free):
            raise builder.error("an arc belongs to one tree, so use the names of its words", tree)
        case "if", _:
            _refuse_unquoted_texts(builder, written[1:])
        case "interval", [_, *bounds] if not _are_bounds(bounds):
            raise builder.error(f"write {function.usage}", tree)
    return s.Call(str(name), tuple(arguments))


def build_named_arc(builder: "Builder", name: str, tree: Parsed, scope: s.Names) -> s.NamedArc:
    """`name: arc(x, y)`, where the tree is that of the call."""
    _, *written = tree.children
    if len(written) != 2:
        raise builder.error("write e: arc(head, dependent)", tree)
    head = _word(builder, written[0], scope, may_be_root=True)
    dependent = _word(builder, written[1], scope, may_be_root=False)
    assert isinstance(dependent, s.Attribute)
    return s.NamedArc(s.ARC_MARK + name, head if isinstance(head, s.Attribute) else None, dependent)


def _argument(builder: "Builder", kind: Takes, part: _Written, scope: s.Names) -> s.Node | None:
    """None if it is not of this kind."""
    token = _token(part)
    match kind:
        case Takes.PATTERN:
            return builder.pattern(token) if token.type == "REGEX" else None
        case Takes.TEXT:
            return s.Literal(unquoted(token)) if token.type == "STRING" else None
        case Takes.CONSTANT:
            return _constant(builder, part)
        case Takes.WORD | Takes.WORD_OR_ROOT:
            return _word(builder, part, scope, may_be_root=kind is Takes.WORD_OR_ROOT)
    if isinstance(part, Token):
        return None
    if kind is Takes.FORMULA:
        return builder.formula(part, scope)
    return build_value(builder, part, scope, must_be_number=kind is Takes.NUMBER)


def _refuse_unquoted_texts(builder: "Builder", choices: Sequence[_Written]) -> None:
    """In `if(root, Yes, No)`, the choices would be features that no word has."""
    for token in map(_token, choices):
        looks_like_feature = token.type == "KEY" and token.isalnum() and token[0].isupper()
        if looks_like_feature and token not in (*FEATURES, *builder.defined):
            cause = f'write "{token}" for the text, or self.{token} for a feature of that name'
            raise builder.error(cause, token)


def _token(part: _Written) -> Token:
    """The argument as one token, or else a token of no type."""
    only = part if isinstance(part, Token) else sole_operand(part)
    return only if isinstance(only, Token) else Token("", "")


def _constant(builder: "Builder", part: _Written) -> s.Number | None:
    text = part if isinstance(part, Token) else builder.written(part).replace(" ", "")
    return s.Number(float(text)) if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", text) else None


def _word(builder: "Builder", part: _Written, scope: s.Names, *, may_be_root: bool) -> s.Term:
    token = _token(part)
    if token.type != "KEY":
        raise builder.error(EXPECTED_WORD, part)
    if may_be_root and token == ROOT.text:
        return ROOT
    return builder.word(token, scope)


def _table(builder: "Builder", arguments: Sequence[s.Node], token: Token) -> s.Table:
    """The keys of the table in the file, and the values of the chosen column."""
    key_columns = columns_of(arguments[0]) or 1
    path = builder.existing_file(token)
    rows = read_table(path, key_columns)
    column = None
    if isinstance(chosen := arguments[-1], s.Number):
        column = int(chosen.value)
    place = 1 if column is None else column - key_columns
    if column is not None and not 0 < place < max(map(len, rows), default=0):
        raise builder.error(f"the table has no column {column} after its key", token)
    cells = [cell for row in rows if place < len(row) for cell in (row[0], row[place])]
    return s.Table(path, tuple(cells), column)


def columns_of(value: s.Node) -> int | None:
    """For `row(a, b)`, how many columns of a table it stands for."""
    if isinstance(value, s.Call) and value.function == "row":
        return len(value.arguments)
    return None


def _are_bounds(constants: Sequence[s.Node]) -> bool:
    numbers = [constant.value for constant in constants if isinstance(constant, s.Number)]
    if len(numbers) == 1:
        return numbers[0] > 0
    return all(low < high for low, high in pairwise(numbers))


def _require_groups(builder: "Builder", pattern: s.Pattern, replacement: str, where: Any) -> None:
    """Otherwise a group that does not exist, or `$1x` for `${1}x`, would be silently empty."""
    import polars as pl

    # With one more group, which is then left out, even a pattern that has none gives fields.
    extended = f"{inline_flags(pattern)}{pattern.pattern}()"
    names = pl.Series([""]).str.extract_groups(extended).struct.fields[:-1]
    numbers = [str(number) for number in range(len(names) + 1)]
    for braced, bare in re.findall(_GROUP_REFERENCE, replacement, re.ASCII):
        group = braced or bare
        if group and group not in (*names, *numbers):
            cause = f"the pattern has no group {group}; before a letter, write ${{1}}"
            raise builder.error(cause, where)
