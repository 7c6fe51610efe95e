"""Builds attributes, values and regular expressions from their tokens."""

import os
import re
from collections.abc import Collection, Iterator, Mapping

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.errors import FormulaError, Mention, Text
from arcwise.logic.language.keywords import ATTRIBUTES, GROUPS, HOPS
from arcwise.logic.language.parser import Parsed, span
from arcwise.treebank.column import nfc
from arcwise.treebank.formats import CONLLU, attribute_name
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.spelling import did_you_mean, nearest
from arcwise.treebank.universal import FEATURES, RELATIONS, TAGS

# Surface-syntactic UD has these, each one letter from a relation of UD.
_SUD = ("subj", "comp", "mod", "udep")
_KNOWN = {"upos": TAGS, "deprel": RELATIONS}
_PART = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^.]+""")


def unquoted(text: str) -> str:
    return nfc(re.sub(r"""\\(["'\\])""", r"\1", text[1:-1]) if text[0] in "\"'" else text)


def whole_value(regex: s.Regex) -> str:
    return f"{'(?i)' if regex.ignore_case else ''}^(?:{regex.pattern})$"


def values_of(texts: list[str], *, is_feature: bool = False) -> s.Values:
    """Values as written, where a bare `nmod:*` is a family."""
    families = {nfc(text[:-2]) for text in texts if text.endswith(":*")}
    exact = {unquoted(text) for text in texts if not text.endswith(":*")}
    if is_feature:
        exact = {member for value in exact for member in value.split(",")}
    return s.Values(frozenset(exact), frozenset(families))


def unknown_attribute(mention: Mention, columns: Collection[str] = ()) -> FormulaError:
    hint = did_you_mean(mention.name, [*ATTRIBUTES, "sent.id", "token.form"])
    hint = hint or did_you_mean(attribute_name(mention.name), columns)
    return mention.error(f"unknown attribute {mention.name}{hint}")


def require_columns(wanted: Mapping[str, Mention], columns: Collection[str]) -> None:
    """Raises for an attribute that is neither built in nor one of the data's columns."""
    for column, mention in wanted.items():
        if column not in columns:
            raise unknown_attribute(mention, columns)


class Atoms:
    """Builds the smallest parts of one text.

    Attributes:
        extra_columns: The attributes that only a CoNLL-U Plus column could explain.
        files: The word lists and tables that the text names.
    """

    def __init__(self, text: Text) -> None:
        self.text = text
        self.extra_columns: dict[str, Mention] = {}
        self.files: list[str] = []
        self.doubts: list[tuple[str, Token, Collection[str]]] = []
        self.ever_bound: set[str] = set()

    def error(self, cause: str, where: Parsed | Token) -> FormulaError:
        return self.text.error(cause, *span(where))

    def unbound(self, name: str, where: Token, known: list[str], hint: str = "") -> FormulaError:
        if name in self.ever_bound:
            cause = "names do not leave !, [ ], |, ->, <->, everywhere, count or ?( )"
            return self.error(f"the name {name} is not bound here: {cause}", where)
        return self.error(f"unknown name {name}{did_you_mean(name, known) or hint}", where)

    def values(self, key: str, tokens: list[Token]) -> s.Values:
        for token in tokens if key in _KNOWN else ():
            self.doubt(token, token, _KNOWN[key])
        return values_of(list(tokens), is_feature="feats." in key)

    def doubt(self, word: str, where: Token, known: Collection[str]) -> None:
        """Notes a bare word that UD does not have. Quotes say that it is meant."""
        if word[0] not in "\"'" and (main := re.split(r"[:\[]", word)[0]) not in (*known, *_SUD):
            self.doubts.append((main, where, known))

    def near_misses(self) -> Iterator[FormulaError]:
        for word, where, known in self.doubts:
            from rapidfuzz.distance import OSA

            if (meant := nearest(word, known)) and OSA.distance(word.lower(), meant.lower()) < 2:
                yield self.error(
                    f"{word} is not in UD; did you mean {meant}? If "
                    "not, quote it (a feature is feats.NAME)",
                    where,
                )

    def attribute(self, token: Token, scope: s.Names) -> s.Attribute:
        parts = _PART.findall(token)
        name = ""
        hops = []
        if len(parts) > 1 and parts[0] not in (*HOPS, *GROUPS):
            name = nfc(parts.pop(0))
            if name not in (*scope, "self"):
                hint = f'; for the text itself, write "{token}"' if token.type == "DOTTED" else ""
                raise self.unbound(name, token, [*scope, *HOPS, *GROUPS, "self"], hint)
        while len(parts) > 1 and parts[0] in HOPS:
            hops.append(parts.pop(0))
        return s.Attribute(self._key(parts, token), "" if name == "self" else name, tuple(hops))

    def _key(self, parts: list[str], token: Token) -> str:
        first = parts[0]
        key = ".".join(map(unquoted, parts))
        if key in ATTRIBUTES:
            return key
        if first == "token" and len(parts) > 1:
            inner = self._key(parts[1:], token)
            if inner.partition(".")[0] not in CONLLU:
                raise self.error("a multiword token has only columns, such as token.form", token)
            return f"token.{inner}"
        if first in ("feats", "misc", "sent") and len(parts) > 1:
            return "sent.id" if key == "sent.sent_id" else key
        if len(parts) == 1 and key[:1].isupper() and ":" not in key:
            self.doubt(first, token, FEATURES)
            return f"feats.{key}"
        mention = Mention(key, self.text, *span(token))
        if len(parts) > 1 or key in GROUPS:
            raise unknown_attribute(mention)
        self.extra_columns.setdefault(attribute_name(key), mention)
        return attribute_name(key)

    def regex(self, attribute: s.Attribute, token: Token) -> s.Regex:
        import polars as pl

        body, _, flags = token[1:].rpartition("/")
        pattern = nfc(re.sub(r"\\(.)", lambda escape: "/" if escape[1] == "/" else escape[0], body))
        regex = s.Regex(attribute, pattern, flags == "i")
        try:
            # The bare pattern too, lest `a)(b` pass by closing the group put around it.
            for tried in (pattern, whole_value(regex)):
                pl.Series([""]).str.contains(tried)
        except pl.exceptions.ComputeError as error:
            reasons = re.findall(r"^error: (.*)", str(error), re.MULTILINE) or str(error).split(
                "\n"
            )
            raise self.error(f"bad regular expression: {reasons[0]}", token) from None
        return regex

    def file_path(self, token: Token) -> str:
        """A file named in a rule file is found from that file's folder."""
        return os.path.join(
            os.path.dirname(self.text.file or ""), os.path.expanduser(unquoted(token))
        )

    def existing_file(self, token: Token) -> str:
        path = self.file_path(token)
        if not os.path.exists(path):
            raise self.error(f"there is no file {path}", token)
        self.files.append(path)
        return path

    def word_list(self, token: Token) -> s.Values:
        path = self.existing_file(token)
        lines = (line.strip() for line in nfc(read_text(path)).split("\n"))
        return s.Values(frozenset(filter(None, lines)), frozenset(), path)
