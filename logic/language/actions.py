"""Builds the actions of a repair, and the values that they write."""

import re
from typing import Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import unquoted
from arcwise.logic.language.builder import Builder
from arcwise.logic.language.keywords import HOPS
from arcwise.logic.language.parser import Parsed
from arcwise.logic.language.rules import ROOT_NAME, Call, Instruction, Joined, Literal
from arcwise.treebank.attributes import NUMBERS, PLACES
from arcwise.treebank.column import nfc
from arcwise.treebank.reading.tables import read_table

_ARGUMENTS = {"replace": ["REGEX", "STRING"], "lookup": ["STRING"]}
_USAGE = {"replace": 'replace(value, /pattern/, "text")', "lookup": 'lookup(value, "table.tsv")'}


class ActionBuilder(Builder):
    def actions(self, trees: list[Parsed], scope: s.Names) -> tuple[Instruction, ...]:
        """An inserted word can be acted on, but values are all read before the edit."""
        instructions = []
        new = s.NO_NAMES
        for tree in trees:
            instruction = self._instruction(list[Any](tree.children), scope, new)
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
            return Instruction(verb, words, texts, path=self.path(trees[0], scope))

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
        name, *hops = nfc(token).split(".")
        if name in HOPS:
            hops = [name, *hops]
            name = "self"
        if name not in ("self", *scope, *new) and not (may_be_root and token == ROOT_NAME):
            raise self.unbound(name, token, [*scope, *new, "self"])
        if set(hops) - set(HOPS) or (hops and name in new):
            raise self.error("expected a word: a name, perhaps with .head, .next or .prev", token)
        return s.Attribute("", "" if name == "self" else name, tuple(hops))

    def _target(self, token: Token, scope: s.Names, new: s.Names) -> s.Attribute:
        target = self.attribute(token, scope | new)
        key = target.key.removeprefix("token.")
        if key in NUMBERS or key in PLACES:
            hint = {"head": "; use attach", "id": "; use place"}.get(key, "")
            raise self.error(f"{key} cannot be set{hint}", token)
        if target.hops and target.name in new:
            raise self.error("a new word has no neighbours yet", token)
        if re.search(r"[|=\t]" if key.startswith("sent.") else r"[|=\s]", key):
            raise self.error("a key cannot hold |, = or spaces", token)
        return target

    def _text(self, tree: Parsed, scope: s.Names) -> s.Node:
        pieces = tuple(self._piece(piece, scope) for piece in tree.children)
        return Joined(pieces) if pieces[1:] else pieces[0]

    def _piece(self, piece: Any, scope: s.Names) -> s.Node:
        if isinstance(piece, Token):
            if piece.type == "DOTTED" and not piece[0].isdigit():
                return self.attribute(piece, scope)
            if piece.endswith(":*"):
                raise self.error("write the whole value, without :*", piece)
            return Literal(self._literal(piece))
        if piece.data == "count":
            return s.Count(*self.reached(piece, scope))
        if piece.data == "capture":
            regex = self.regex(self.attribute(piece.children[0], scope), piece.children[1])
            if not regex.has_group:
                raise self.error("put brackets around the part to take", piece.children[1])
            return s.Capture(regex)
        function, value, *arguments = piece.children
        if [token.type for token in arguments] != _ARGUMENTS.get(str(function), []):
            raise self.error(f"write {_USAGE.get(str(function), f'{function}(value)')}", piece)
        given: tuple[str, ...] = ()
        if function == "replace":
            regex = self.regex(s.Attribute(""), arguments[0])
            given = "(?i)" * regex.ignore_case + regex.pattern, self._literal(arguments[1])
            self._require_groups(*given, arguments[1])
        elif function == "lookup":
            given = tuple(
                cell for row in read_table(self.existing_file(arguments[0])) for cell in row[:2]
            )
        return Call(str(function), self._text(value, scope), given)

    def _require_groups(self, pattern: str, replacement: str, where: Token) -> None:
        """Otherwise a group that does not exist, or `$1x` for `${1}x`, would be silently empty."""
        import polars as pl

        groups = pl.Series([""]).str.extract_groups(f"{pattern}()").struct.fields[:-1]
        for braced, bare in re.findall(r"\$\$|\$\{(\w+)\}|\$(\w+)", replacement, re.ASCII):
            if (braced or bare) not in ("", *groups, *map(str, range(len(groups) + 1))):
                raise self.error(
                    f"the pattern has no group {braced or bare}; before a letter, write ${{1}}",
                    where,
                )

    def _literal(self, token: Token) -> str:
        if re.search(r"[\t\r]|\\[tnr]", token.replace("\\\\", "")):
            raise self.error("a value cannot hold a tab or a line break", token)
        return unquoted(token)
