"""Describes rules: for `arcwise rules`, and for the packs' reference pages."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from arcwise.check.examples import companion, read_examples, sentence_lines
from arcwise.logic.language.packs import is_shipped
from arcwise.logic.language.rules import Check, Group, Repair, Rule
from arcwise.treebank.reading.text_files import read_text

# A `let` or a `path`, with the comment above it and the indented lines below.
_DEFINITION = re.compile(r"(?m)^(?:#.*\n)*(?:let|path) .*(?:\n[ \t]+\S.*)*")


def kind_of(rule: Rule) -> str:
    """`error`, `warning`, `group`, `repair`, or `repair in` and the name of its group."""
    if isinstance(rule, Check):
        return rule.severity
    if isinstance(rule, Repair) and rule.group:
        return f"repair in {rule.group}"
    return "group" if isinstance(rule, Group) else "repair"


def description(rule: Rule) -> Iterator[str]:
    """The rule's comment, its text, and one example of each kind."""
    yield f"{rule.name} ({kind_of(rule)}, {_home(rule)})"
    if rule.notes:
        yield from ["", rule.notes]
    yield ""
    yield from _indented(rule.source.split("\n"))
    kinds_shown = set()
    for example in read_examples(companion(rule.file)):
        for claim in example.claims:
            if claim.rule != rule.name or claim.kind in kinds_shown:
                continue
            kinds_shown.add(claim.kind)
            yield from ["", f"It {claim.kind}:", *_shown(example.text)]
            if example.result:
                yield from ["", "into:", *_shown(example.result)]


def _home(rule: Rule) -> str:
    if is_shipped(rule.file):
        return f"pack {os.path.basename(rule.file).removesuffix('.rules')}"
    return f"{rule.file}:{rule.line}"


def _shown(example: str) -> Iterator[str]:
    """Its sentences, indented, with a blank line between them."""
    for number, sentence in enumerate(example.strip("\n").split("\n\n")):
        if number:
            yield ""
        yield from _indented(sentence_lines(sentence))


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"    {line}" for line in lines)


def reference_page(name: str, file: str, rules: Iterable[Rule]) -> Iterator[str]:
    """Markdown for one rule file. Of the rules, those from the files that it uses are left out."""
    text = read_text(file)
    yield from [f"# `{name}`", ""]
    yield from [f"<!-- Made by `arcwise rules --rules {name} --format markdown`. -->", ""]
    opening_comment = takewhile(lambda line: line.startswith("#"), text.split("\n"))
    yield "\n".join(line[1:].strip() for line in opening_comment)
    for rule in rules:
        if os.path.samefile(rule.file, file):
            yield from ["", f"### {rule.name}", ""]
            kind = kind_of(rule)
            yield f"*{kind[0].upper()}{kind[1:]}.* {rule.notes}".strip()
            yield from ["", "```", rule.source, "```"]
    if definitions := _DEFINITION.findall(text):
        yield from ["", "## Definitions", "", "```", *definitions, "```"]
