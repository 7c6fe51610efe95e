"""Builds the actions of a repair, and the values that they write."""

import re
from collections import ChainMap
from typing import Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import EXPECTED_WORD, has_group, unquoted
from arcwise.logic.language.builder import Builder
from arcwise.logic.language.calls import build_call
from arcwise.logic.language.keywords import ATTRIBUTES
from arcwise.logic.language.operators import operated
from arcwise.logic.language.parser import Parsed
from arcwise.logic.language.paths import build_path
from arcwise.logic.language.recursion import recursive
from arcwise.logic.language.rules import (
    ROOT_NAME,
    SPLIT_SENTENCE,
    STAND_IN_MARK,
    Instruction,
    stand_in,
)
from arcwise.logic.language.terms import build_operand, signed_operands
from arcwise.treebank.attributes import NUMBERS, PLACES
from arcwise.treebank.column import nfc
from arcwise.treebank.universal import FEATURES

_SET_INSTEAD = {"head": "; use attach", "id": "; use place"}
_LIST_KEYS = ("feats.", "misc.", "token.feats.", "token.misc.")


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
        # The names of numbered values are definitions that last until the repair ends.
        numbered: dict[str, Any] = {}
        outer = self.defined
        self.defined = ChainMap(numbered, outer)  # type: ignore[arg-type]
        for tree in trees:
            instruction = self._instruction(tree.children, scope, new)
            if numbered and not _only_joins_stand_ins(instruction):
                cause = "a numbered value is known only during the edit, so it can only be joined"
                raise self.error(f"{cause} with +", tree)
            instructions.append(instruction)
            if instruction.new_name:
                new |= {instruction.new_name}
            if name := instruction.value_name:
                numbered[name] = s.Macro((), f'"{stand_in(name)}"', None)
        self.defined = outer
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
        by_type = {token.type: token for token in tokens}
        if verb in ("add", "remove"):
            return self._list_edit(verb, by_type, texts, scope, new)
        if verb == "join":
            return Instruction(verb, (s.Attribute("", ROOT_NAME),), texts, side=str(tokens[0]))
        if verb == "split" and not texts:
            if keys[0] != "sentence":
                raise self.error("write `split sentence before x`, or `split x into …`", keys[0])
            verb = SPLIT_SENTENCE
            del keys[0]

        takes_root = verb in ("attach", "link", "unlink")
        words = tuple(
            self._node(key, scope, new, may_be_root=takes_root and place == 1)
            for place, key in enumerate(keys)
        )
        if verb == "move":
            if words[0].name in new:
                raise self.error("a new word has no dependents to move", keys[0])
            return Instruction(verb, words, texts, path=build_path(self, trees[0], scope))

        side = str(by_type.get("BEFORE") or by_type.get("AFTER") or "")
        new_name = ""
        if "NAME" in by_type:
            new_name = self.new_name(by_type["NAME"], scope | new)
        if "EMPTY" in by_type:
            verb = "insert empty"
        return Instruction(verb, words, texts, side=side, new_name=new_name)

    def _list_edit(
        self,
        verb: str,
        tokens: dict[str, Token],
        texts: tuple[s.Term, ...],
        scope: s.Names,
        new: s.Names,
    ) -> Instruction:
        """`add` or `remove`, whose tokens are given by their types."""
        target = self._target(tokens["KEY"], scope, new)
        if not target.key.startswith(_LIST_KEYS):
            cause = f"{verb} needs a feature or an item of MISC, such as Case or misc.Cxn"
            raise self.error(cause, tokens["KEY"])
        if "NUMBERED" in tokens:
            verb = "add numbered"
        value_name = ""
        if "NAME" in tokens:
            value_name = self.new_name(tokens["NAME"], scope | new)
            if value_name in self.defined:
                raise self.error(f"{value_name} is defined already; choose another", tokens["NAME"])
        owner = s.Attribute("", target.name, target.hops)
        return Instruction(verb, (owner,), texts, key=target.key, value_name=value_name)

    def _setting(self, target: s.Attribute, texts: tuple[s.Term, ...]) -> Instruction:
        """`unset` is `set` with an empty value."""
        owner = s.Attribute("", target.name, target.hops)
        if target.key.startswith("sent."):
            # A comment needs no word, so it can be set after the match is deleted.
            owner = s.Attribute("", ROOT_NAME)
        return Instruction("set", (owner,), texts or (s.Literal(""),), key=target.key)

    def _node(self, token: Token, scope: s.Names, new: s.Names, may_be_root: bool) -> s.Attribute:
        """The word that an action names, such as `x` or `x.head`, as an attribute with no key."""
        if may_be_root and token == ROOT_NAME:
            return s.Attribute("", ROOT_NAME)
        word = self.word(token, scope | new)
        if word.hops and word.name in new:
            raise self.error(EXPECTED_WORD, token)
        return word

    def _target(self, token: Token, scope: s.Names, new: s.Names) -> s.Attribute:
        """The attribute that `set` or `unset` writes. Raises if it cannot be written."""
        target = self.attribute(token, scope | new)
        key = target.key.removeprefix("token.")
        if key in NUMBERS or key in PLACES or key.startswith("doc."):
            hint = _SET_INSTEAD.get(key, "")
            raise self.error(f"{key} cannot be set{hint}", token)
        if target.hops and target.name in new:
            raise self.error("a new word has no neighbours yet", token)
        # A comment's key may hold spaces, as in `# newdoc id`.
        forbidden = r"[|=\t]" if key.startswith("sent.") else r"[|=\s]"
        if re.search(forbidden, key):
            raise self.error("a key cannot hold |, = or spaces", token)
        return target

    def _text(self, tree: Parsed, scope: s.Names, *, is_argument: bool = False) -> s.Term:
        """A value to write. A bare word in it is that text, except in a function's brackets."""
        operands = signed_operands(self, tree, lambda piece: self._piece(piece, scope, is_argument))
        return operated(operands, prefers_numbers=False, must_be_number=False)

    def _piece(self, piece: Any, scope: s.Names, is_argument: bool) -> s.Term:
        if isinstance(piece, Token):
            return self._word_as_text(piece, scope, is_argument)
        match piece.data, piece.children:
            case "text", [Token() as word] if isinstance(self.defined.get(nfc(word)), s.Macro):
                return build_operand(self, word, scope)
            case "text", _:
                return self._text(piece, scope, is_argument=is_argument)
            case "capture", [attribute, written]:
                pattern = self.pattern(written)
                if not has_group(pattern):
                    raise self.error("put brackets around the part to take", written)
                return s.Call("extract", (self.attribute_or_label(attribute, scope), pattern))
            case "text_call", [function, value, *others]:
                if function == "replace" and others:
                    self._literal(others[-1])
                return build_call(self, piece, scope, self._text(value, scope, is_argument=True))
        return build_operand(self, piece, scope)

    def _word_as_text(self, token: Token, scope: s.Names, is_argument: bool) -> s.Term:
        if token.type == "DOTTED" and not token[0].isdigit():
            return self.attribute_or_label(token, scope)
        meaning = self.defined.get(nfc(token))
        is_defined_value = isinstance(meaning, s.Macro)
        if isinstance(meaning, s.Macro) and STAND_IN_MARK in meaning.body:
            return build_operand(self, token, scope)
        if is_argument and (token in ATTRIBUTES or token in FEATURES or is_defined_value):
            return build_operand(self, token, scope)
        self.refuse_defined_value(token)
        if token.endswith(":*"):
            raise self.error("write the whole value, without :*", token)
        return s.Literal(self._literal(token))

    def _literal(self, token: Token) -> str:
        without_escaped_backslashes = token.replace("\\\\", "")
        if re.search(r"[\t\r]|\\[tnr]", without_escaped_backslashes):
            raise self.error("a value cannot hold a tab or a line break", token)
        return unquoted(token)


def _only_joins_stand_ins(instruction: Instruction) -> bool:
    """Whether no function, sum or test would have to look into a numbered value."""
    if instruction.path and _has_stand_in(instruction.path):
        return False
    return all(map(_is_only_joined, instruction.texts))


@recursive
def _is_only_joined(value: s.Node) -> bool:
    if isinstance(value, s.Joined):
        return all(map(_is_only_joined, value.parts))
    return isinstance(value, s.Literal) or not _has_stand_in(value)


def _has_stand_in(node: s.Node) -> bool:
    return any(isinstance(part, s.Literal) and STAND_IN_MARK in part.text for part in node.walk())
