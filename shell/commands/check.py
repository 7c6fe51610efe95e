"""`arcwise check`."""

from functools import partial
from typing import TYPE_CHECKING

from arcwise.display.formats import REPORT_FORMATS, TEXT
from arcwise.shell.arguments import (
    CHECKS_HELP,
    Options,
    Parser,
    add_format,
    add_output,
    add_paths,
    add_reading,
    add_rules,
    add_selection,
)
from arcwise.shell.opening import chosen_format, open_project, streaming_execution
from arcwise.shell.terminal import output_to, tell, tell_all
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    from arcwise.project import Project

# In these formats the summary ends the report. In the others it would spoil the data.
_WITH_SUMMARY = (TEXT, "concise", "github")
# A worker has to import Polars, so it takes more shards than usual to repay its start.
_FORK_ABOVE_SHARDS = 6


def declare(parser: Parser) -> None:
    """Check a treebank against guidelines. Exits 1 if there are errors.

    arcwise check treebank/
    arcwise check treebank/ --rules ud --rules house.rules --format github
    arcwise check treebank/ --update-baseline
    """
    add_paths(parser)
    parser.add_argument(
        "--changed",
        action="store_true",
        help="the paths are a commit's files: check those that are in a project's treebank",
    )
    add_rules(parser, CHECKS_HELP)
    add_selection(parser)
    parser.add_argument("--strict", action="store_true", default=None, help="fail on warnings too")
    parser.add_argument(
        "--fix",
        action="store_true",
        help="first apply, in place, the repairs that name these checks",
    )
    shape = parser.add_mutually_exclusive_group()
    add_format(shape, REPORT_FORMATS)
    shape.add_argument("--statistics", action="store_true", help="count the findings of each rule")
    parser.add_argument(
        "--baseline",
        metavar="FILE",
        help=f"known findings (default: {defaults.BASELINE_FILE}, if there)",
    )
    use = parser.add_mutually_exclusive_group()
    use.add_argument(
        "--update-baseline", action="store_true", help="record today's findings as known"
    )
    use.add_argument("--no-baseline", action="store_true", help="report known findings too")
    add_output(parser)
    add_reading(parser, skip_bad=False)


def run(options: Options) -> int:
    if options.changed:
        return _check_changed(options)
    return _check(options, open_project(options, empty_input_is_none=True))


def _check_changed(options: Options) -> int:
    """Checks each file as a run on its whole project would, and gives the worst status."""
    from dataclasses import replace

    from arcwise.workflows.changed_files import by_project

    projects = by_project(options.paths)
    if not projects:
        tell("none of these files is part of a treebank, so there is nothing to check")
    if len(projects) > 1:
        if options.output or chosen_format(options, REPORT_FORMATS) not in _WITH_SUMMARY:
            raise ArcwiseError("files of several projects need a report each; take them separately")
        # The first project's work starts threads, which a later fork would lose.
        options.may_fork = False
    status = 0
    for settings, files in projects.items():
        # Each of a project's paths must hold a sentence, but a file in one of its folders need not.
        paths = tuple(file for file in files if file in settings.paths)
        project = replace(open_project(options, files), settings=settings, paths=paths)
        status = max(status, _check(options, project))
    return status


def _check(options: Options, project: "Project") -> int:
    from arcwise.check.renderers import render
    from arcwise.workflows import check

    format = chosen_format(options, REPORT_FORMATS)
    run_checks = partial(
        check,
        project,
        select=options.select,
        ignore=options.ignore,
        strict=options.strict,
        baseline=options.baseline,
        use_baseline=not options.no_baseline,
        fix=options.fix,
        execution=streaming_execution(options, project, fork_above=_FORK_ABOVE_SHARDS),
    )
    if options.update_baseline:
        tell_all(run_checks(update_baseline=True).diagnostics)
        if options.output:
            tell(f"--update-baseline makes no report, so {options.output} is as it was", "warning")
        return 0

    with output_to(project, options.output) as output:
        result = run_checks(with_sentences=format == "html")
        report = result.value
        tell_all(result.diagnostics)
        shape = "statistics" if options.statistics else format
        output.data(render(report, shape, output.colour), is_safe=True)
        if format in _WITH_SUMMARY:
            output.lines([report.summary])
    if format not in _WITH_SUMMARY or options.output:
        tell(report.summary)
    return 1 if report.has_failed else 0
