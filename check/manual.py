"""Describes rules: for `arcwise rules`, and for the packs' reference pages."""

import os
import re
from collections.abc import Iterator
from itertools import takewhile

from arcwise.check.examples import companion, read_examples
from arcwise.logic.language.packs import PACKS
from arcwise.logic.language.rules import Check, Rule
from arcwise.logic.language.ruleset import Rules
from arcwise.treebank.reading.text_files import read_text


def kind(rule: Rule) -> str:
    return rule.severity if isinstance(rule, Check) else "repair"


def home(rule: Rule) -> str:
    if os.path.dirname(rule.file) == PACKS:
        return f"pack {os.path.basename(rule.file).removesuffix('.rules')}"
    return f"{rule.file}:{rule.line}"


def introduction(file: str) -> str:
    """The comment that opens a rule file."""
    lines = takewhile(lambda line: line.startswith("#"), read_text(file).split("\n"))
    return "\n".join(line[1:].strip() for line in lines)


def explanation(rule: Rule) -> Iterator[str]:
    yield f"{rule.name} ({kind(rule)}, {home(rule)})"
    yield from ["", rule.notes] if rule.notes else []
    yield from ["", *(f"    {line}" for line in rule.source.split("\n"))]
    shown = set()
    for example in read_examples(companion(rule.file)):
        for claim in example.claims:
            if claim.rule == rule.name and claim.kind not in shown:
                shown.add(claim.kind)
                for title, text in ((f"It {claim.kind}", example.text), ("into", example.result)):
                    lines = [
                        line
                        for line in (text or "").split("\n")
                        if not re.match(r"$|# (fails|passes|changes|keeps|result)", line)
                    ]
                    yield from (
                        ["", f"{title}:", *(f"    {line}" for line in lines)] if lines else []
                    )


def reference_page(name: str, file: str) -> Iterator[str]:
    """Markdown for the rules of one file."""
    yield from [
        f"# `{name}`",
        "",
        f"<!-- Made by `arcwise rules --rules {name} --format markdown`. -->",
        "",
    ]
    yield introduction(file)
    for rule in (rule for rule in Rules(file).by_name.values() if rule.file == file):
        yield from [
            "",
            f"### {rule.name}",
            "",
            f"*{kind(rule).capitalize()}.* {rule.notes}".strip(),
        ]
        yield from ["", "```", rule.source, "```"]
    definitions = re.findall(r"(?m)^(?:#.*\n)*(?:let|path) .*(?:\n[ \t]+\S.*)*", read_text(file))
    if definitions:
        yield from ["", "## Definitions", "", "```", *definitions, "```"]
