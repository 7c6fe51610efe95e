"""A report in each format of `arcwise check`. Colour and pictures are added only here."""

from collections.abc import Iterator

from arcwise.check.renderers import for_people, for_programs
from arcwise.check.report import Report
from arcwise.display.text import encoded


def render(report: Report, format: str, colour: bool = False) -> Iterator[bytes]:
    """`format` is one of REPORT_FORMATS, or `statistics`. For `html`, findings need sentences."""
    match format:
        case "text":
            lines = for_people.with_contexts(report, colour)
        case "concise":
            lines = for_people.concise(report, colour)
        case "statistics":
            lines = for_people.statistics(report, colour)
        case "html":
            lines = for_people.html(report)
        case "github":
            lines = for_programs.github(report)
        case "sarif":
            lines = for_programs.sarif(report)
        case "junit":
            lines = for_programs.junit(report)
        case _:
            return for_programs.json(report)
    return encoded(lines)
