"""`arcwise check`."""

import os
from argparse import Namespace
from collections.abc import Iterable
from fnmatch import filter as matching

from arcwise.display.text import counted
from arcwise.logic.language.rules import Repair
from arcwise.logic.language.ruleset import Rules
from arcwise.shell.reading import chosen_format, load_rules, open_corpus, read_through
from arcwise.shell.settings import apply_settings, names
from arcwise.shell.terminal import output_to, tell
from arcwise.treebank.errors import ReadError
from arcwise.treebank.reading.sources import Source
from arcwise.treebank.running.corpus import Corpus

_FOR_PEOPLE = ("text", "concise", "github")


def run(options: Namespace) -> int:
    apply_settings(options)
    corpus = open_corpus(options, fork_above=6)
    corpus.skip_bad = corpus.tolerant = True

    # Imported late, since workers have to be forked before Polars is.
    from arcwise.check.baseline import Baseline
    from arcwise.check.findings import Finding, Findings, inspector, standing_rules
    from arcwise.check.reports import RENDERERS, Report, statistics

    rules = load_rules(options.rules or ["ud"], corpus)
    standing = standing_rules()
    lenient = [
        p
        for p in getattr(options, "lenient_ignore", [])
        if matching([*rules.by_name, *standing.by_name], p)
    ]
    rules = rules.only(names(options.select), names(options.ignore) + lenient, standing.by_name)
    if not set(names(options.select)) & standing.by_name.keys():
        rules.require_some("check")
    if options.fix:
        _fix(corpus, rules)
    path = options.baseline
    baseline = (
        Baseline(path, may_be_new=options.update_baseline)
        if path and not options.no_baseline
        else None
    )
    kind = chosen_format(options, RENDERERS)
    checks = [
        check for check in (*standing.checks, *rules.checks) if check.name not in rules.switched_off
    ]
    is_run = {check.name for check in checks}.__contains__

    with output_to(options.output, [*corpus.paths, *(options.rules or [])]) as output:
        colour = output.colour and kind in ("text", "concise")
        findings = Findings(
            rules,
            read_through(
                corpus,
                inspector(rules, "pictures" if kind == "html" else "colour" if colour else "plain"),
            ),
        )
        _require_sentences(options.paths, corpus, findings.files)
        if baseline and options.update_baseline:
            written = baseline.update(findings, findings.files, is_run)
            tell(f"wrote {counted(written, 'finding')} to {baseline.path}")
            return 0
        shown: Iterable[Finding] = (
            baseline.new(findings, findings.files, is_run) if baseline else findings
        )
        report = Report(shown, checks, colour, options.strict)
        output.lines(statistics(report) if options.statistics else RENDERERS[kind](report))
        summary = f"{report.totals()} in {counted(findings.sentences, 'sentence')}"
        summary += f"; {baseline.known:,} in the baseline" if baseline and baseline.known else ""
        summary += f"; {findings.waived:,} waived" if findings.waived else ""
        if kind in _FOR_PEOPLE:
            output.lines([summary])
    if kind not in _FOR_PEOPLE or options.output:
        tell(summary)
    return int(any(map(report.total, report.failing)))


def _fix(corpus: Corpus, rules: Rules) -> None:
    """Runs, in place, the repairs that name one of the checks."""
    from arcwise.shell.repairing import Run

    checks = {check.name for check in rules.checks}
    repairs = [
        r for r in rules.by_name.values() if isinstance(r, Repair) and checks.intersection(r.fixes)
    ]
    if not repairs:
        tell(
            "no repair among these rules fixes one of the checks; for ud, add --rules tidy",
            "warning",
        )
        return
    corpus.tolerant = False
    run = Run(corpus, repairs)
    run.in_place(run.outcomes())
    run.report()
    corpus.sources = [Source(source.path, source.input_format) for source in corpus.sources]
    corpus.tolerant = True


def _require_sentences(paths: list[str], corpus: Corpus, files: set[str]) -> None:
    """Checking nothing must not pass for checking."""
    filled = [
        os.path.realpath(source.path) + os.sep for source in corpus.sources if source.name in files
    ]
    for path in paths or ["-"]:
        if not any(
            file.startswith(os.path.realpath(path).rstrip(os.sep) + os.sep) for file in filled
        ):
            raise ReadError(
                "<stdin>" if path == "-" else path, None, "there are no sentences to check"
            )
