"""Runs the examples in a rule file's companion .conllu.

A comment says what a sentence shows: `# fails = rule`, perhaps with the ids of the words, or
`# passes = rule`. `# continues` joins it to the example before, and with `# escapes` its
backslash escapes stand for bytes. For a repair it is `# keeps = rule`, or `# changes = rule` and
then the sentence again under `# result`.
"""

import codecs
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from arcwise.check.findings import Findings, inspector
from arcwise.logic.language.rules import Check, Rule
from arcwise.logic.language.ruleset import Rules
from arcwise.treebank.errors import ReadError
from arcwise.treebank.reading.sources import TextSource
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.running.corpus import Corpus
from arcwise.treebank.spelling import did_you_mean

_CLAIM = re.compile(r"^#\s*(fails|passes|changes|keeps)\s*=(.*)$", re.MULTILINE)
_FLAG = r"(?m)^#\s*{}\s*$"


class Claim(NamedTuple):
    kind: str
    rule: str
    words: list[str]


class Example(NamedTuple):
    file: str
    line: int
    text: str
    claims: list[Claim]
    result: str | None = None  # what a repair should make of it

    @property
    def data(self) -> bytes:
        """With escapes, `\\c` ends the example at once, as it does for `echo`."""
        if not re.search(_FLAG.format("escapes"), self.text):
            return self.text.encode()
        escaped = self.text.partition(r"\c")[0].encode()
        return codecs.decode(escaped, "unicode_escape").encode("latin-1")


def companion(rule_file: str) -> str:
    return os.path.splitext(rule_file)[0] + ".conllu"


def read_examples(path: str) -> list[Example]:
    examples: list[Example] = []
    text = read_text(path) if os.path.exists(path) else ""
    header = re.match(r"# global\.columns.*\n|", text)
    assert header
    line = 1
    at = 0
    for block in re.compile(r"(?:^.*\S.*(?:\n|\Z))+", re.MULTILINE).finditer(text, header.end()):
        line = line + text.count("\n", at, block.start())
        at = block.start()
        items = (
            (kind, item.split())
            for kind, listed in _CLAIM.findall(block[0])
            for item in listed.split(",")
        )
        claims = [Claim(kind, words[0], words[1:]) for kind, words in items if words]
        sentence = block[0].rstrip("\n") + "\n\n"
        if examples and re.search(_FLAG.format("continues"), sentence):
            last = examples.pop()
            examples.append(last._replace(text=last.text + sentence, claims=last.claims + claims))
        elif examples and re.search(_FLAG.format("result"), sentence):
            examples.append(examples.pop()._replace(result=header[0] + sentence))
        elif claims:
            examples.append(Example(path, line, header[0] + sentence, claims))
        elif re.search(r"(?m)^[^#\n]", sentence):
            raise ReadError(path, line, "an example needs `# fails = RULE` or `# passes = RULE`")
    return examples


def require_known(example: Example, rules: Rules) -> None:
    for claim in example.claims:
        rule = rules.by_name.get(claim.rule)
        if rule is None:
            raise ReadError(
                example.file,
                example.line,
                f"no rule is called {claim.rule}{did_you_mean(claim.rule, rules.by_name)}",
            )
        if claim.kind not in kinds_for(rule):
            raise ReadError(
                example.file, example.line, f"for {rule.name}, write {' or '.join(kinds_for(rule))}"
            )


def kinds_for(rule: Rule) -> tuple[str, str]:
    return ("fails", "passes") if isinstance(rule, Check) else ("changes", "keeps")


def check_failures(example: Example, rules: Rules) -> Iterator[str]:
    """Where the checks disagree with the example: noisy, missing or wrong."""
    claims = [claim for claim in example.claims if claim.kind in ("fails", "passes")]
    if not claims:
        return
    chosen = rules.only([claim.rule for claim in claims])
    corpus = Corpus([TextSource(example.data)], skip_bad=True)
    corpus.tolerant = True
    rules.require(corpus.attributes)
    findings = list(Findings(chosen, corpus.map(inspector(chosen))))
    if corpus.skipped and not any(
        c.kind == "fails" and c.rule == f.rule for c in claims for f in findings
    ):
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
