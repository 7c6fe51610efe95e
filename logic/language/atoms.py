"""Builds attributes, values and regular expressions from their tokens."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.errors import FormulaError, Mention, Text
from arcwise.logic.language.keywords import ATTRIBUTES, GROUPS, HOPS, UNFIT_AS_NAMES
from arcwise.logic.language.parser import Parsed, span
from arcwise.treebank.column import nfc
from arcwise.treebank.formats import CONLLU, attribute_name
from arcwise.treebank.reading.tables import read_rows, read_word_list
from arcwise.treebank.spelling import did_you_mean, nearest
from arcwise.treebank.universal import FEATURES, RELATIONS, SUD_RELATIONS, TAGS

_UD_LABELS = {"upos": TAGS, "deprel": RELATIONS}
EXPECTED_WORD = "expected a word: a name, perhaps with .head, .next or .prev"
_FAMILY_SUFFIX = ":*"
# This finds the parts between an attribute's dots, where a quoted part may hold dots itself.
_PART = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^.]+""")
_ESCAPE = re.compile(r"""\\(["'\\])""")


def _is_quoted(text: str) -> bool:
    return text[0] in "\"'"


def unquoted(text: str) -> str:
    """The value that a bare word or a quoted string stands for, in NFC."""
    if _is_quoted(text):
        text = _ESCAPE.sub(r"\1", text[1:-1])
    return nfc(text)


def string_content(token: Token) -> tuple[str, list[int]]:
    """What a quoted string stands for, before NFC, and where each character of that is written.

    The last place is that of the closing quote.
    """
    start, end = span(token)
    body = token[1:-1]
    escaped = {start + 1 + found.start(1) for found in _ESCAPE.finditer(body)}
    places = [place for place in range(start + 1, end) if place not in escaped]
    return _ESCAPE.sub(r"\1", body), places


def inline_flags(regex: s.Regex | s.Pattern) -> str:
    """What has to stand before the pattern to give it its flags."""
    return "(?i)" if regex.ignore_case else ""


def whole_value(regex: s.Regex | s.Pattern) -> str:
    """A pattern that is found in a value just when the expression matches all of it."""
    return f"{inline_flags(regex)}^(?:{regex.pattern})$"


def has_group(regex: s.Regex | s.Pattern) -> bool:
    """Whether the pattern has a capturing group, named or not."""
    without_escapes_and_classes = re.sub(r"\\.|\[(?:\\.|[^\]])*\]", "", regex.pattern)
    return bool(re.search(r"\((?!\?)|\(\?P?<", without_escapes_and_classes))


def fault_in(pattern: s.Pattern) -> str | None:
    """Why the regular expression does not compile, if it does not."""
    import polars as pl

    try:
        # The bare pattern is tried too, since `a)(b` would close the group put around it.
        for tried in (pattern.pattern, whole_value(pattern)):
            pl.Series([""]).str.contains(tried)
    except pl.exceptions.ComputeError as error:
        return _reason(str(error))
    return None


def values_of(texts: list[str], *, is_feature: bool = False) -> s.Values:
    """Values as written, where a bare `nmod:*` is a family. A feature's `Acc,Dat` is two."""
    exact = set()
    families = set()
    for text in texts:
        if text.endswith(_FAMILY_SUFFIX):
            families.add(nfc(text.removesuffix(_FAMILY_SUFFIX)))
        elif is_feature:
            exact.update(unquoted(text).split(","))
        else:
            exact.add(unquoted(text))
    return s.Values(frozenset(exact), frozenset(families))


def unknown_attribute(mention: Mention, columns: Collection[str] = ()) -> FormulaError:
    """The error for an attribute that does not exist, with a guess at what was meant."""
    hint = did_you_mean(mention.name, [*ATTRIBUTES, "sent.id", "token.form"])
    hint = hint or did_you_mean(attribute_name(mention.name), columns)
    if mention.name == "probability":
        hint = "; say of what, as in probability(<obj>)"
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
        doubts: Each label that UD does not have, with its token and the labels that UD has there.
        ever_bound: The names that have been bound, whether or not they are still in scope.
        shared: Those that were last bound by all the parts of a `|`. They may be bound again.
    """

    def __init__(self, text: Text) -> None:
        self.text = text
        self.extra_columns: dict[str, Mention] = {}
        self.files: list[str] = []
        self.doubts: list[tuple[str, Token, Collection[str]]] = []
        self.ever_bound: set[str] = set()
        self.shared: set[str] = set()

    def error(self, cause: str, where: Parsed | Token) -> FormulaError:
        return self.text.error(cause, *span(where))

    def written(self, tree: Parsed) -> str:
        """The part of the text that the tree was parsed from."""
        start, end = span(tree)
        return self.text.content[start:end]

    def unbound(self, name: str, where: Token, known: list[str], hint: str = "") -> FormulaError:
        """The error for a name that is not in scope. `hint` is used if no known name is close."""
        if name in self.ever_bound:
            cause = (
                "names do not leave !, [ ], ->, <->, everywhere, count or ?( ), "
                "nor a | unless every part has them"
            )
            return self.error(f"the name {name} is not bound here: {cause}", where)
        return self.error(f"unknown name {name}{did_you_mean(name, known) or hint}", where)

    def new_name(self, token: Token, scope: s.Names) -> str:
        """The name that the token binds. Raises if it is taken or reserved."""
        name = nfc(token)
        if (name in scope and name not in self.shared) or s.ARC_MARK + name in scope:
            raise self.error(f"the name {name} is already bound; choose another", token)
        if name in UNFIT_AS_NAMES or re.search(r"[.:\[]|^[0-9]", name):
            hint = f"; for a test, write {name}=..." if name in ATTRIBUTES else "; choose another"
            raise self.error(f"{name} cannot name a word{hint}", token)
        self.ever_bound.add(name)
        self.shared.discard(name)
        return name

    def bound_name(self, token: Token, scope: s.Names) -> str:
        """The name that the token uses. Raises if it is not in scope."""
        name = nfc(token)
        if name not in scope:
            raise self.unbound(name, token, list(scope))
        return name

    def values(self, key: str, tokens: list[Token]) -> s.Values:
        """The values that an attribute with this key is tested for."""
        if key in _UD_LABELS:
            for token in tokens:
                self.doubt(token, token, _UD_LABELS[key])
        return values_of(list(tokens), is_feature="feats." in key)

    def doubt(self, word: str, where: Token, known: Collection[str]) -> None:
        """Notes a bare word that UD does not have. Quotes say that it is meant."""
        if _is_quoted(word):
            return
        # Any subtype or layer is allowed, as in `nmod:poss` and `Number[psor]`.
        label = re.split(r"[:\[]", word)[0]
        if label not in known and label not in SUD_RELATIONS:
            self.doubts.append((label, where, known))

    def near_misses(self) -> Iterator[FormulaError]:
        """A warning for each doubtful label that is one slip away from a known one."""
        if not self.doubts:
            return
        from rapidfuzz.distance import OSA

        for word, where, known in self.doubts:
            meant = nearest(word, known)
            if meant and OSA.distance(word.lower(), meant.lower()) <= 1:
                advice = "If not, quote it (a feature is feats.NAME)"
                yield self.error(f"{word} is not in UD; did you mean {meant}? {advice}", where)

    def word(self, token: Token, scope: s.Names) -> s.Attribute:
        """The word that a token such as `x`, `self` or `x.head` names."""
        name, *hops = nfc(token).split(".")
        if name in HOPS:
            hops = [name, *hops]
            name = "self"
        if name not in ("self", *scope):
            raise self.unbound(name, token, [*s.word_names(scope), "self"])
        if any(hop not in HOPS for hop in hops):
            raise self.error(EXPECTED_WORD, token)
        return s.Attribute("", "" if name == "self" else name, tuple(hops))

    def attribute_or_label(self, token: Token, scope: s.Names) -> s.Attribute | s.ArcLabel:
        """The same as `attribute`, unless the token starts with the name of an arc."""
        name, _, key = nfc(token).partition(".")
        if s.ARC_MARK + name not in scope:
            return self.attribute(token, scope)
        if key not in ("label", "deprel"):
            raise self.error(f"{name} is an arc, which has {name}.label and {name}.deprel", token)
        return s.ArcLabel(s.ARC_MARK + name, shows_layer=key == "label")

    def attribute(self, token: Token, scope: s.Names) -> s.Attribute:
        """Reads a token such as `x.head.Case`: perhaps a name, then any hops, and then a key."""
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
        if name == "self":
            name = ""
        return s.Attribute(self._key(parts, token), name, tuple(hops))

    def _key(self, parts: list[str], token: Token) -> str:
        """The key by which the treebank knows the attribute: `feats.Case` for `Case`."""
        first = parts[0]
        key = ".".join(map(unquoted, parts))
        if key in ATTRIBUTES:
            return key
        if first == "token" and len(parts) > 1:
            inner = self._key(parts[1:], token)
            if inner.partition(".")[0] not in CONLLU:
                raise self.error("a multiword token has only columns, such as token.form", token)
            return f"token.{inner}"
        if first in ("feats", "misc", "sent", "doc") and len(parts) > 1:
            return "sent.id" if key == "sent.sent_id" else key
        if len(parts) == 1 and key[:1].isupper() and ":" not in key:
            self.doubt(first, token, FEATURES)
            return f"feats.{key}"
        mention = Mention(key, self.text, *span(token))
        if len(parts) > 1 or key in GROUPS:
            raise unknown_attribute(mention)
        self.extra_columns.setdefault(attribute_name(key), mention)
        return attribute_name(key)

    def pattern(self, token: Token) -> s.Pattern:
        """Reads `/pattern/` or `/pattern/i`. Raises if the pattern does not compile."""
        body, _, flags = token[1:].rpartition("/")
        pattern = s.Pattern(nfc(re.sub(r"\\(.)", _unescaped_slash, body)), ignore_case=flags == "i")
        if fault := fault_in(pattern):
            raise self.error(f"bad regular expression: {fault}", token)
        return pattern

    def file_path(self, token: Token) -> str:
        """A file named in a rule file is found from that file's folder."""
        folder = os.path.dirname(self.text.file or "")
        return os.path.join(folder, os.path.expanduser(unquoted(token)))

    def existing_file(self, token: Token) -> str:
        """The path of a file that the text names, which is noted in `files`."""
        path = self.file_path(token)
        if not os.path.exists(path):
            raise self.error(f"there is no file {path}", token)
        self.files.append(path)
        return path

    def word_list(self, token: Token, columns: int | None = None) -> s.Values:
        """The values in a file, one on each line; or the first few columns of each line."""
        path = self.existing_file(token)
        values = read_rows(path, columns) if columns else read_word_list(path)
        return s.Values(values, file=path)

    def absorb(self, inner: "Atoms", place: Callable[[int], int], preamble: str) -> None:
        """Takes over what was noted in a text that stands within this one.

        Args:
            inner: The builder of that text.
            place: Where each of its characters is in this text.
            preamble: What an error says that it stands within.
        """
        for column, mention in inner.extra_columns.items():
            start = place(mention.start)
            end = place(mention.end)
            self.extra_columns[column] = Mention(mention.name, self.text, start, end, preamble)
        for label, token, known in inner.doubts:
            start, end = map(place, span(token))
            self.doubts.append((label, Token(token.type, token, start, end_pos=end), known))
        self.files += inner.files


def _unescaped_slash(escape: re.Match[str]) -> str:
    """A slash is escaped only for the sake of the delimiters. Other escapes are the pattern's."""
    return "/" if escape[1] == "/" else escape[0]


def _reason(message: str) -> str:
    """The line of a Polars error that says what is wrong with a pattern."""
    found = re.search(r"^error: (.*)", message, re.MULTILINE)
    return found[1] if found else message.partition("\n")[0]
