"""Findings for the terminal and the browser."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np

from arcwise.check.finding import Finding, FoundWord
from arcwise.check.report import Report
from arcwise.display.drawings.room import PageRoom
from arcwise.display.tables import Table
from arcwise.display.text import escape_controls, escape_lines, paint
from arcwise.query.contexts import painted
from arcwise.treebank.arrays import Ints
from arcwise.treebank.origin import Origin
from arcwise.treebank.shard import Excerpt, Shard

if TYPE_CHECKING:
    from arcwise.display.drawings.picture import Picture

_SEVERITY_STYLES = {"error": "red", "warning": "yellow"}


def headline(finding: Finding, colour: bool = False) -> str:
    place = paint(escape_lines(f"{finding.file}:{finding.line}:"), "bold", colour)
    severity = paint(finding.severity, _SEVERITY_STYLES[finding.severity], colour)
    rule = paint(finding.rule, "cyan", colour)
    return f"{place} {severity} {rule}: {escape_controls(finding.message)}"


def concise(report: Report, colour: bool) -> Iterator[str]:
    return (headline(finding, colour) for finding in report)


def with_contexts(report: Report, colour: bool) -> Iterator[str]:
    for finding in report:
        yield headline(finding, colour)
        sent_id = paint(escape_controls(finding.sent_id or ""), "green", colour)
        context = finding.context or ""
        if colour:
            context = painted(context, finding.highlights)
        if sent_id or context:
            yield "  | " + "  ".join(filter(None, [sent_id, context]))


def statistics(report: Report, colour: bool) -> Iterator[str]:
    ranked = sorted(report.counts.items(), key=lambda item: (-item[1], item[0]))
    rows = [[rule, severity, f"{count:,}"] for (rule, severity), count in ranked]
    if rows:
        yield from Table([["rule", "severity", "findings"], *rows], text_columns=2).lines(colour)


def html(report: Report) -> Iterator[str]:
    from arcwise.display.drawings.page import Chart, html_page
    from arcwise.display.drawings.picture import Card

    room = PageRoom()
    shown = list(takewhile(lambda finding: room.admits(_words_drawn(finding, report)), report))
    pictures = _pictures(shown, report)
    cards = []
    for number, finding in enumerate(shown):
        if picture := pictures.get(number):
            cards.append(Card(str(finding), picture.text, [("", picture)]))
        else:
            cards.append(Card(str(finding), finding.context or "", []))

    total = report.counts.total()
    summary = report.totals
    if total > len(cards):
        summary += f"; the first {len(cards):,} are shown"
    ranked = report.counts.most_common()
    bars = [(f"{rule} ({severity})", count) for (rule, severity), count in ranked]
    yield html_page("arcwise check", summary, cards, [Chart("Findings by rule", bars, total)])


def _words_drawn(finding: Finding, report: Report) -> int:
    """About how many words its diagram has. Only the findings of formulas get one."""
    if finding.sentence and report.checks[finding.rule].violation:
        return finding.sentence.text.count("\n") + 1
    return 0


def _pictures(findings: list[Finding], report: Report) -> "dict[int, Picture]":
    """A picture for each finding of a formula, by the finding's place in the list."""
    from arcwise.display.drawings.picture import pictures

    # Findings of one check in files with the same columns are read and drawn together.
    groups: dict[tuple[str, tuple[str, ...]], dict[int, Finding]] = {}
    for number, finding in enumerate(findings):
        if finding.sentence and _words_drawn(finding, report):
            groups.setdefault((finding.rule, finding.sentence.columns), {})[number] = finding

    drawn: dict[int, Picture] = {}
    for (rule, columns), group in groups.items():
        shard, nodes, named = _read_again(list(group.values()), columns)
        sentences = np.arange(len(group))
        each = pictures(shard, sentences, nodes, named, report.checks[rule].empty_nodes)
        drawn.update(zip(group, each, strict=True))
    return drawn


def _read_again(
    findings: list[Finding], columns: tuple[str, ...]
) -> tuple[Shard, Ints, dict[str, Ints]]:
    """A shard with each finding's sentence, and the rows of their nodes and named words."""
    texts = [finding.sentence.text for finding in findings if finding.sentence]
    shard = Shard.of_excerpts(
        [Excerpt(text.encode(), Origin("")) for text in texts], columns, tolerant=True
    )
    graph = shard.graph
    nodes = graph.rows[:-1]
    ids = zip(graph.sentence.take(nodes).tolist(), graph.ids_of(nodes), strict=True)
    row_of = dict(zip(ids, nodes.tolist(), strict=True))

    def rows(words: Iterable[FoundWord | None]) -> Ints:
        places = ((sentence, str(word.id) if word else "") for sentence, word in enumerate(words))
        return np.array([row_of.get(place, graph.nowhere) for place in places])

    names = dict.fromkeys(name for finding in findings for name in finding.named)
    named = {name: rows(finding.named.get(name) for finding in findings) for name in names}
    return shard, rows(finding.node for finding in findings), named
