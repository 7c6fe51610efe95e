"""Findings as text, for people and for CI systems. Each renderer yields lines."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any
from urllib.parse import quote

import xxhash

from arcwise.check.findings import Finding
from arcwise.display.text import counted, escape_controls, escape_lines, json_text, paint, table
from arcwise.logic.language.rules import Check
from arcwise.treebank import limits

# GitHub's code scanning refuses a file with more.
SARIF_RESULTS = 25_000
_NOT_XML = re.compile("[\ufffe\uffff]")


class Report:
    """Findings on their way to a renderer, counted as they pass."""

    def __init__(
        self,
        findings: Iterable[Finding],
        checks: Iterable[Check],
        colour: bool = False,
        strict: bool = False,
    ) -> None:
        self.checks = {check.name: check for check in checks}
        self.colour = colour
        self.failing = ("error", "warning") if strict else ("error",)
        self.counts = Counter[tuple[str, str]]()
        self.findings = self._counting(findings)

    def _counting(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        for finding in findings:
            self.counts[finding.rule, finding.severity] += 1
            yield finding

    def total(self, severity: str) -> int:
        return sum(count for (_, kind), count in self.counts.items() if kind == severity)

    def totals(self) -> str:
        return " and ".join(counted(self.total(kind), kind) for kind in ("error", "warning"))


def _headline(finding: Finding, colour: bool) -> str:
    place = paint(escape_lines(f"{finding.file}:{finding.line}:"), "bold", colour)
    severity = paint(finding.severity, "red" if finding.severity == "error" else "yellow", colour)
    message = escape_controls(finding.message)
    return f"{place} {severity} {paint(finding.rule, 'cyan', colour)}: {message}"


def concise(report: Report) -> Iterator[str]:
    return (_headline(finding, report.colour) for finding in report.findings)


def text(report: Report) -> Iterator[str]:
    for finding in report.findings:
        yield _headline(finding, report.colour)
        if finding.context or finding.sent_id:
            sent_id = paint(escape_controls(finding.sent_id or ""), "green", report.colour)
            yield f"  | {'  '.join(filter(None, [sent_id, finding.context]))}"


def statistics(report: Report) -> Iterator[str]:
    for _ in report.findings:
        pass
    ranked = sorted(report.counts.items(), key=lambda item: (-item[1], item[0]))
    rows = [[rule, severity, f"{count:,}"] for (rule, severity), count in ranked]
    yield from table([["rule", "severity", "findings"], *rows], 2, report.colour) if rows else ()


def json_array(items: Iterable[object]) -> Iterator[str]:
    previous = None
    for item in items:
        yield f"{previous}," if previous else "["
        previous = json_text(item)
    yield from [previous, "]"] if previous else ["[]"]


def as_json(report: Report) -> Iterator[str]:
    return json_array(
        dict(zip(Finding._fields[:9], finding, strict=False)) for finding in report.findings
    )


def _from_here(file: str) -> str:
    return os.path.relpath(file).replace(os.sep, "/")


def github(report: Report) -> Iterator[str]:
    def escaped(value: str, special: str = "") -> str:
        return escape_controls(
            re.sub(f"[%\r\n{special}]", lambda found: f"%{ord(found[0]):02X}", value)
        )

    for finding in report.findings:
        file, title = (escaped(value, ":,") for value in (_from_here(finding.file), finding.rule))
        message = escaped("\n".join(filter(None, [finding.message, finding.context])))
        yield f"::{finding.severity} file={file},line={finding.line},title={title}::{message}"


def sarif(report: Report) -> Iterator[str]:
    def described(check: Check) -> dict[str, Any]:
        full = f"{check.summary}. {check.notes}".strip()
        return {
            "id": check.name,
            "shortDescription": {"text": check.summary},
            "fullDescription": {"text": full},
            "help": {"text": f"{full}\n\n{check.source}"},
            "defaultConfiguration": {"level": check.severity},
        }

    seen = Counter[str]()

    def result(finding: Finding) -> dict[str, Any]:
        identity = f"{finding.rule} {finding.fingerprint or finding.message} {finding.word}"
        seen[identity] += 1
        region = {
            "startLine": finding.line,
            "startColumn": 1,
            "endLine": finding.line,
            "endColumn": finding.width + 1,
        }
        # Brackets make a link in a SARIF message, and braces a placeholder.
        message = (
            re.sub(r"[\[\]\\]", r"\\\g<0>", finding.message).replace("{", "{{").replace("}", "}}")
        )
        place = {"artifactLocation": {"uri": quote(_from_here(finding.file))}, "region": region}
        return {
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": {"text": message},
            "locations": [{"physicalLocation": place}],
            "partialFingerprints": {
                "arcwise/v1": f"{xxhash.xxh3_64_hexdigest(identity.encode())}:{seen[identity]}"
            },
        }

    kept: dict[str, list[Finding]] = {"error": [], "warning": []}
    for finding in report.findings:
        if len(kept[finding.severity]) < SARIF_RESULTS:
            kept[finding.severity].append(finding)
    results = [*map(result, islice([*kept["error"], *kept["warning"]], SARIF_RESULTS))]
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "arcwise", "rules": [*map(described, report.checks.values())]}},
        "results": results,
    }
    if report.counts.total() > SARIF_RESULTS:
        note = {
            "level": "warning",
            "message": {"text": f"Only {SARIF_RESULTS:,} of {report.totals()} are listed."},
        }
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [note]}]
    yield json_text(
        {
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [run],
        }
    )


def junit(report: Report) -> Iterator[str]:
    """A test case for each rule. Warnings are its output, and fail it only when strict."""
    from xml.etree import ElementTree

    lines = defaultdict[str, list[str]](list)
    for finding in report.findings:
        lines[finding.rule] += [_headline(finding, False), f"  | {finding.context or ''}"]
    suite = ElementTree.Element(
        "testsuite", name="arcwise", tests=str(len(report.checks)), errors="0"
    )
    for name, check in report.checks.items():
        case = ElementTree.SubElement(suite, "testcase", classname="arcwise", name=name)
        if name in lines:
            fails = check.severity in report.failing
            message = counted(len(lines[name]) // 2, "finding")
            detail = (
                ElementTree.SubElement(case, "failure", message=message)
                if fails
                else ElementTree.SubElement(case, "system-out")
            )
            detail.text = _NOT_XML.sub("\ufffd", "\n".join(lines[name]))
    suite.set("failures", str(len(suite.findall("*/failure"))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield ElementTree.tostring(root, "unicode")


def html(report: Report) -> Iterator[str]:
    from arcwise.display.drawings.cards import Card
    from arcwise.display.drawings.page import Chart, page

    cards = [
        Card(
            str(f),
            f.picture.text if f.picture else f.context or "",
            [("", f.picture)] if f.picture else [],
        )
        for f in islice(report.findings, limits.DIAGRAMS)
    ]
    more = sum(1 for _ in report.findings)
    bars = [
        (f"{rule} ({severity})", count) for (rule, severity), count in report.counts.most_common()
    ]
    summary = report.totals() + f"; the first {len(cards):,} are shown" * bool(more)
    yield page(
        "arcwise check", summary, cards, [Chart("Findings by rule", bars, report.counts.total())]
    )


RENDERERS: dict[str, Callable[[Report], Iterator[str]]] = {
    "text": text,
    "concise": concise,
    "json": as_json,
    "github": github,
    "sarif": sarif,
    "junit": junit,
    "html": html,
}
