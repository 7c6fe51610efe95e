"""Builds the actions of a repair, and the values that they write."""

import re
from typing import Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import inline_flags, unquoted
from arcwise.logic.language.builder import Builder
from arcwise.logic.language.keywords import HOPS
from arcwise.logic.language.parser import Parsed
from arcwise.logic.language.paths import build_path
from arcwise.logic.language.rules import ROOT_NAME, Call, Instruction, Literal
from arcwise.logic.language.sums import Operand, combined
from arcwise.logic.language.terms import DECIMAL, build_count
from arcwise.treebank.attributes import NUMBERS, PLACES
from arcwise.treebank.column import nfc
from arcwise.treebank.reading.tables import read_table

# These functions take further arguments after the value, which are tokens of these types.
_ARGUMENTS = {"replace": ["REGEX", "STRING"], "lookup": ["STRING"]}
_USAGE = {"replace": 'replace(value, /pattern/, "text")', "lookup": 'lookup(value, "table.tsv")'}
_SET_INSTEAD = {"head": "; use attach", "id": "; use place"}
# In a replacement, `$$` is a dollar sign, and `${name}` or `$name` is a group.
_GROUP_REFERENCE = r"\$\$|\$\{(\w+)\}|\$(\w+)"


class ActionBuilder(Builder):
    """Builds actions as well as formulas.

    `scope` holds the names that the repair's condition binds, and `new` those of the words that
    its earlier actions make. A new word can be acted on, but it cannot give a value, since values
    are all read before the edit.
    """

    def actions(self, trees: list[Parsed], scope: s.Names) -> tuple[Instruction, ...]:
        """The actions of one repair, in order."""
        instructions = []
        new = s.NO_NAMES
        for tree in trees:
            instruction = self._instruction(tree.children, scope, new)
            instructions.append(instruction)
            if instruction.new_name:
                new |= {instruction.new_name}
        return tuple(instructions)

    def _instruction(self, parts: list[Any], scope: s.Names, new: s.Names) -> Instruction:
        verb = str(parts[0])
        tokens = [part for part in parts[1:] if isinstance(part, Token)]
        trees = [part for part in parts if not isinstance(part, Token)]
        texts = tuple(self._text(tree, scope) for tree in trees if tree.data == "text")
        keys = [token for token in tokens if token.type == "KEY"]
        if verb == "skip":
            test = s.Test(self.formula(trees[1], scope))
            return Instruction(verb, (s.Attribute(""),), texts, path=test)
        if verb in ("set", "unset"):
            return self._setting(self._target(keys[0], scope, new), texts)

        takes_root = verb in ("attach", "link", "unlink")
        words = tuple(
            self._node(key, scope, new, may_be_root=takes_root and place == 1)
            for place, key in enumerate(keys)
        )
        if verb == "move":
            if words[0].name in new:
                raise self.error("a new word has no dependents to move", keys[0])
            return Instruction(verb, words, texts, path=build_path(self, trees[0], scope))

        by_type = {token.type: token for token in tokens}
        side = str(by_type.get("BEFORE") or by_type.get("AFTER") or "")
        new_name = ""
        if "NAME" in by_type:
            new_name = self.new_name(by_type["NAME"], scope | new)
        if "EMPTY" in by_type:
            verb = "insert empty"
        return Instruction(verb, words, texts, side=side, new_name=new_name)

    def _setting(self, target: s.Attribute, texts: tuple[s.Node, ...]) -> Instruction:
        """`unset` is `set` with an empty value."""
        owner = s.Attribute("", target.name, target.hops)
        if target.key.startswith("sent."):
            # A comment needs no word, so it can be set after the match is deleted.
            owner = s.Attribute("", ROOT_NAME)
        return Instruction("set", (owner,), texts or (Literal(""),), key=target.key)

    def _node(self, token: Token, scope: s.Names, new: s.Names, may_be_root: bool) -> s.Attribute:
        """The word that an action names, such as `x` or `x.head`, as an attribute with no key."""
        name, *hops = nfc(token).split(".")
        if name in HOPS:
            hops = [name, *hops]
            name = "self"
        is_root = may_be_root and token == ROOT_NAME
        if name not in ("self", *scope, *new) and not is_root:
            raise self.unbound(name, token, [*scope, *new, "self"])
        has_unknown_hop = any(hop not in HOPS for hop in hops)
        if has_unknown_hop or (hops and name in new):
            raise self.error("expected a word: a name, perhaps with .head, .next or .prev", token)
        return s.Attribute("", "" if name == "self" else name, tuple(hops))

    def _target(self, token: Token, scope: s.Names, new: s.Names) -> s.Attribute:
        """The attribute that `set` or `unset` writes. Raises if it cannot be written."""
        target = self.attribute(token, scope | new)
        key = target.key.removeprefix("token.")
        if key in NUMBERS or key in PLACES:
            hint = _SET_INSTEAD.get(key, "")
            raise self.error(f"{key} cannot be set{hint}", token)
        if target.hops and target.name in new:
            raise self.error("a new word has no neighbours yet", token)
        # A comment's key may hold spaces, as in `# newdoc id`.
        forbidden = r"[|=\t]" if key.startswith("sent.") else r"[|=\s]"
        if re.search(forbidden, key):
            raise self.error("a key cannot hold |, = or spaces", token)
        return target

    def _text(self, tree: Parsed, scope: s.Names) -> s.Node:
        """A value to write: one piece, or several with `+` between them."""
        operands = []
        for piece in tree.children:
            is_bare_number = isinstance(piece, Token) and bool(DECIMAL.fullmatch(piece))
            operands.append(Operand(self._piece(piece, scope), is_bare_number))
        return combined(operands)

    def _piece(self, piece: Any, scope: s.Names) -> s.Node:
        if isinstance(piece, Token):
            if piece.type == "DOTTED" and not piece[0].isdigit():
                return self.attribute(piece, scope)
            if piece.endswith(":*"):
                raise self.error("write the whole value, without :*", piece)
            return Literal(self._literal(piece))
        if piece.data == "count":
            return build_count(self, piece, scope)
        if piece.data == "capture":
            return self._capture(piece, scope)
        return self._call(piece, scope)

    def _capture(self, tree: Any, scope: s.Names) -> s.Capture:
        attribute, pattern = tree.children
        regex = self.regex(self.attribute(attribute, scope), pattern)
        if not regex.has_group:
            raise self.error("put brackets around the part to take", pattern)
        return s.Capture(regex)

    def _call(self, tree: Any, scope: s.Names) -> Call:
        name, value, *tokens = tree.children
        function = str(name)
        if [token.type for token in tokens] != _ARGUMENTS.get(function, []):
            usage = _USAGE.get(function, f"{function}(value)")
            raise self.error(f"write {usage}", tree)
        arguments: list[str] = []
        if function == "replace":
            regex = self.regex(s.Attribute(""), tokens[0])
            pattern = inline_flags(regex) + regex.pattern
            replacement = self._literal(tokens[1])
            self._require_groups(pattern, replacement, tokens[1])
            arguments = [pattern, replacement]
        elif function == "lookup":
            for row in read_table(self.existing_file(tokens[0])):
                arguments += row[:2]
        return Call(function, self._text(value, scope), tuple(arguments))

    def _require_groups(self, pattern: str, replacement: str, where: Token) -> None:
        """Otherwise a group that does not exist, or `$1x` for `${1}x`, would be silently empty."""
        import polars as pl

        # With one more group, which is then left out, even a pattern that has none gives fields.
        names = pl.Series([""]).str.extract_groups(f"{pattern}()").struct.fields[:-1]
        numbers = [str(number) for number in range(len(names) + 1)]
        for braced, bare in re.findall(_GROUP_REFERENCE, replacement, re.ASCII):
            group = braced or bare
            if group and group not in (*names, *numbers):
                cause = f"the pattern has no group {group}; before a letter, write ${{1}}"
                raise self.error(cause, where)

    def _literal(self, token: Token) -> str:
        without_escaped_backslashes = token.replace("\\\\", "")
        if re.search(r"[\t\r]|\\[tnr]", without_escaped_backslashes):
            raise self.error("a value cannot hold a tab or a line break", token)
        return unquoted(token)
