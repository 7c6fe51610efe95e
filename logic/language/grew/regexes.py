"""Rewrites a regular expression of OCaml's Str module in the syntax that formulas use."""

import re

# A class in brackets, which may start with `]`; an escape; or any other character.
_PART = re.compile(r"\[\^?\]?[^\]]*\]|\\.|.", re.DOTALL)
_OPERATORS = {r"\(": "(", r"\)": ")", r"\|": "|", r"\b": r"\b"}
_SAME_IN_BOTH = ".*+?^$"
_SPECIAL = re.compile(r"[\\.*+?^$()|{}\[\]]")
_SPECIAL_IN_CLASS = re.compile(r"[\\\[\]&~]")


class BackReference(Exception):
    """Our regular expressions run in linear time, and so have none."""


def from_ocaml(pattern: str) -> str:
    """In Str, `\\(`, `\\)` and `\\|` are operators, and the bare signs stand for themselves."""
    return "".join(map(_rewritten, _PART.findall(pattern)))


def _rewritten(part: str) -> str:
    if part in _OPERATORS:
        return _OPERATORS[part]
    if re.fullmatch(r"\\[1-9]", part):
        raise BackReference
    if len(part) > 1 and part.startswith("["):
        return "[" + _SPECIAL_IN_CLASS.sub(r"\\\g<0>", part[1:-1]) + "]"
    if part in _SAME_IN_BOTH:
        return part
    return _SPECIAL.sub(r"\\\g<0>", part[-1])
