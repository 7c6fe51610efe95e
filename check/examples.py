"""Reads the examples in a rule file's companion .conllu, and runs those of checks.

A comment says what a sentence shows: `# fails = rule`, perhaps with the ids of the words, or
`# passes = rule`. `# continues` joins it to the example before, and with `# escapes` its
backslash escapes stand for bytes. For a repair it is `# keeps = rule`, or `# changes = rule` and
then each sentence that comes of it, under `# result`.
"""

import codecs
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from arcwise.logic.language.atoms import require_columns
from arcwise.logic.language.rules import Check, Rule
from arcwise.logic.language.ruleset import Rules
from arcwise.treebank.errors import ReadError
from arcwise.treebank.formats import EXAMPLE_CLAIM
from arcwise.treebank.reading.sources import TextSource
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.running.corpus import FileCorpus
from arcwise.treebank.spelling import did_you_mean

CHECK_CLAIMS = ("fails", "passes")
REPAIR_CLAIMS = ("changes", "keeps")

_ABOUT_THE_EXAMPLE = re.compile(r"#\s*(fails|passes|changes|keeps|result|continues\s*$)\b")
_DECLARATION = re.compile(r"# global\.columns.*\n")
_BLOCK = re.compile(r"(?:^.*\S.*(?:\n|\Z))+", re.MULTILINE)
_TOKEN_LINE = re.compile(r"^[^#\n]", re.MULTILINE)


class Claim(NamedTuple):
    kind: str  # one of CHECK_CLAIMS or REPAIR_CLAIMS
    rule: str
    words: list[str]  # the ids that a check should report, if the example says


class Example(NamedTuple):
    file: str
    line: int
    text: str
    claims: list[Claim]
    result: str | None = None  # what a repair should make of it

    def corpus(self) -> FileCorpus:
        data = self.text.encode()
        if _has_flag(self.text, "escapes"):
            # As for `echo`, \c ends the text at once.
            escaped = self.text.partition(r"\c")[0].encode()
            data = codecs.decode(escaped, "unicode_escape").encode("latin-1")
        return FileCorpus([TextSource(data)])


def companion(rule_file: str) -> str:
    """The file that holds a rule file's examples."""
    return os.path.splitext(rule_file)[0] + ".conllu"


def sentence_lines(text: str) -> list[str]:
    """An example's lines, less the blank ones and the comments that say what it shows."""
    return [line for line in text.split("\n") if line and not _ABOUT_THE_EXAMPLE.match(line)]


def read_examples(path: str) -> list[Example]:
    if not os.path.exists(path):
        return []
    text = read_text(path)
    declaration = _DECLARATION.match(text)
    heading = declaration[0] if declaration else ""
    examples: list[Example] = []
    for line, sentence in _sentences(text, len(heading)):
        claims = _claims(sentence)
        if examples and _has_flag(sentence, "continues"):
            last = examples[-1]
            examples[-1] = last._replace(text=last.text + sentence, claims=last.claims + claims)
        elif examples and _has_flag(sentence, "result"):
            last = examples[-1]
            examples[-1] = last._replace(result=(last.result or heading) + sentence)
        elif claims:
            examples.append(Example(path, line, heading + sentence, claims))
        elif _TOKEN_LINE.search(sentence):
            raise ReadError(path, line, "an example needs `# fails = RULE` or `# passes = RULE`")
    return examples


def _sentences(text: str, start: int) -> Iterator[tuple[int, str]]:
    """Each run of lines that are not blank, and the number of its first."""
    line = 1
    counted_to = 0
    for block in _BLOCK.finditer(text, start):
        line += text.count("\n", counted_to, block.start())
        counted_to = block.start()
        yield line, block[0].rstrip("\n") + "\n\n"


def _claims(sentence: str) -> list[Claim]:
    claims = []
    for kind, listed in EXAMPLE_CLAIM.findall(sentence):
        for item in listed.split(","):
            if item.strip():
                rule, *words = item.split()
                claims.append(Claim(kind, rule, words))
    return claims


def _has_flag(text: str, flag: str) -> bool:
    return re.search(rf"(?m)^#\s*{flag}\s*$", text) is not None


def claim_kinds(rule: Rule) -> tuple[str, str]:
    """What examples can say of this rule."""
    return CHECK_CLAIMS if isinstance(rule, Check) else REPAIR_CLAIMS


def require_known_rules(example: Example, rules: Rules) -> None:
    for claim in example.claims:
        rule = rules.by_name.get(claim.rule)
        if rule is None:
            cause = f"no rule is called {claim.rule}{did_you_mean(claim.rule, rules.by_name)}"
            raise ReadError(example.file, example.line, cause)
        if claim.kind not in claim_kinds(rule):
            cause = f"for {rule.name}, write {' or '.join(claim_kinds(rule))}"
            raise ReadError(example.file, example.line, cause)


def check_failures(example: Example, rules: Rules) -> Iterator[str]:
    """Where the checks disagree with the example: noisy, missing or wrong."""
    from arcwise.check.findings import Findings

    claims = [claim for claim in example.claims if claim.kind in CHECK_CLAIMS]
    if not claims:
        return
    corpus = example.corpus().lenient(keeps_blemished=True)
    require_columns(rules.extra_columns, corpus.columns)
    findings = list(Findings(rules.only([claim.rule for claim in claims]), corpus))
    should_fail = {claim.rule for claim in claims if claim.kind == "fails"}
    if corpus.skipped and not any(finding.rule in should_fail for finding in findings):
        yield f"malformed: {findings[0].message if findings else 'the example cannot be read'}"
        return
    for kind, rule, words in claims:
        found = [str(finding.word) for finding in findings if finding.rule == rule]
        if kind == "passes" and found:
            yield f"noisy: {rule} should pass, but reports word {', '.join(found)}"
        elif kind == "fails" and not found:
            yield f"missing: {rule} should fail, but reports nothing"
        elif words and sorted(found) != sorted(words):
            yield f"wrong: {rule} should report word {', '.join(words)}, not {', '.join(found)}"
