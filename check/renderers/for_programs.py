"""Findings for programs and CI systems."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import xxhash

from arcwise.check.finding import Finding
from arcwise.check.renderers.for_people import headline
from arcwise.check.report import Report
from arcwise.display.json_output import json_array, json_lines, json_text
from arcwise.display.text import counted, escape_controls
from arcwise.logic.language.rules import Check
from arcwise.treebank.file_names import portable_path

_JSON_FIELDS = ("file", "line", "sent_id", "word", "form", "rule", "severity", "message", "context")
# GitHub's code scanning refuses a file with more.
SARIF_RESULTS = 25_000
_NOT_XML = re.compile("[\ufffe\uffff]")


def json(report: Report) -> Iterator[bytes]:
    objects = ({name: getattr(finding, name) for name in _JSON_FIELDS} for finding in report)
    return json_array(json_lines(objects))


def github(report: Report) -> Iterator[str]:
    """Workflow commands that annotate the lines."""
    for finding in report:
        file = _github_escaped(portable_path(finding.file), also=":,")
        title = _github_escaped(finding.rule, also=":,")
        message = _github_escaped("\n".join(filter(None, [finding.message, finding.context])))
        yield f"::{finding.severity} file={file},line={finding.line},title={title}::{message}"


def _github_escaped(value: str, also: str = "") -> str:
    return escape_controls(re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", value))


def sarif(report: Report) -> Iterator[str]:
    """SARIF 2.1.0. If not all findings fit, errors come before warnings."""
    by_severity: dict[str, list[Finding]] = {"error": [], "warning": []}
    for finding in report:
        if len(by_severity[finding.severity]) < SARIF_RESULTS:
            by_severity[finding.severity].append(finding)
    listed = (by_severity["error"] + by_severity["warning"])[:SARIF_RESULTS]

    seen = Counter[tuple[str, str]]()
    rules = [_sarif_rule(check) for check in report.checks.values()]
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "arcwise", "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding, seen) for finding in listed],
    }
    if report.counts.total() > SARIF_RESULTS:
        text = f"Only {SARIF_RESULTS:,} of {report.totals} are listed."
        note = {"level": "warning", "message": {"text": text}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [note]}]
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    yield json_text({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _sarif_rule(check: Check) -> dict[str, Any]:
    description = f"{check.summary}. {check.notes}".strip()
    return {
        "id": check.name,
        "shortDescription": {"text": check.summary},
        "fullDescription": {"text": description},
        "help": {"text": f"{description}\n\n{check.source}"},
        "defaultConfiguration": {"level": check.severity},
    }


def _sarif_result(finding: Finding, seen: Counter[tuple[str, str]]) -> dict[str, Any]:
    """`seen` counts each file's findings so far by identity, so that twins can be told apart."""
    identity = f"{finding.rule} {finding.fingerprint or finding.message} {finding.word}"
    seen[finding.file, identity] += 1
    fingerprint = f"{xxhash.xxh3_64_hexdigest(identity.encode())}:{seen[finding.file, identity]}"
    span = finding.span
    region = {
        "startLine": span.line,
        "startColumn": span.start_column,
        "endLine": span.line,
        "endColumn": span.end_column,
    }
    place = {"artifactLocation": {"uri": quote(portable_path(span.file))}, "region": region}
    # Brackets make a link in a SARIF message, and braces a placeholder.
    message = re.sub(r"[\[\]\\]", r"\\\g<0>", finding.message)
    message = message.replace("{", "{{").replace("}", "}}")
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": message},
        "locations": [{"physicalLocation": place}],
        # GitHub reads only the first of these.
        "partialFingerprints": {"primaryLocationLineHash": fingerprint, "arcwise/v1": fingerprint},
    }


def junit(report: Report) -> Iterator[str]:
    """A test case for each rule. Warnings are its output, and fail it only when strict."""
    from xml.etree import ElementTree

    texts = defaultdict[str, list[str]](list)
    for finding in report:
        texts[finding.rule].append(f"{headline(finding)}\n  | {finding.context or ''}")

    root = ElementTree.Element("testsuites")
    tests = str(len(report.checks))
    suite = ElementTree.SubElement(root, "testsuite", name="arcwise", tests=tests, errors="0")
    for name, check in report.checks.items():
        case = ElementTree.SubElement(suite, "testcase", classname="arcwise", name=name)
        if name not in texts:
            continue
        if check.severity in report.failing:
            message = counted(len(texts[name]), "finding")
            detail = ElementTree.SubElement(case, "failure", message=message)
        else:
            detail = ElementTree.SubElement(case, "system-out")
        detail.text = _NOT_XML.sub("\ufffd", "\n".join(texts[name]))
    suite.set("failures", str(len(suite.findall("*/failure"))))
    ElementTree.indent(root)
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield ElementTree.tostring(root, "unicode")
