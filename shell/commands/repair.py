"""`arcwise repair`."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from arcwise.display.formats import TEXT
from arcwise.shell.arguments import (
    Options,
    Parser,
    add_output,
    add_paths,
    add_reading,
    add_rules,
    add_selection,
)
from arcwise.shell.opening import chosen_format, open_project, streaming_execution
from arcwise.shell.terminal import Output, is_standard_output, output_to, tell, tell_all
from arcwise.treebank import defaults
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    from arcwise.project import Project
    from arcwise.repair.outcome import Rewritten
    from arcwise.workflows import Rewriting

_DIFF_FORMATS = (TEXT, "html")


def declare(parser: Parser) -> None:
    """Rewrite trees by rules, leaving every other byte as it was.

    parser < text | arcwise repair --rules tidy > parsed.conllu
    arcwise repair treebank/ --rules migrate.rules --diff
    arcwise repair treebank/ --rules migrate.rules --in-place --log changes.json
    """
    add_paths(parser)
    add_rules(parser, f"repeatable (default: those of {defaults.SETTINGS_FILE})")
    add_selection(parser)
    parser.add_argument("-i", "--in-place", action="store_true", help="replace the files")
    parser.add_argument(
        "--diff", action="store_true", help="show the changes instead of making them"
    )
    parser.add_argument("--format", choices=_DIFF_FORMATS, help="of --diff")
    parser.add_argument("--log", metavar="FILE", help="write every edit here, as JSON")
    parser.add_argument(
        "--gold", metavar="PATH", help="count the words that each rule fixed and broke"
    )
    parser.add_argument(
        "--whole-labels", action="store_true", help="with --gold, count a wrong subtype as an error"
    )
    add_output(parser)
    add_reading(parser)


def run(options: Options) -> int:
    from arcwise.workflows import repair

    if options.in_place and (options.output or options.diff):
        raise ArcwiseError("--in-place goes with neither --output nor --diff")
    if options.format and not options.diff:
        raise ArcwiseError("--format is that of --diff")
    if options.whole_labels and not options.gold:
        raise ArcwiseError("--whole-labels needs --gold")
    prints_result = not options.in_place and is_standard_output(options.output)
    if options.log and is_standard_output(options.log) and prints_result:
        raise ArcwiseError("the log and the result cannot share standard output; give one a file")
    diff_format = chosen_format(options, _DIFF_FORMATS) if options.diff else None
    # In a parser's pipe, an empty input must not bring the project's own treebank in its place.
    project = open_project(options, empty_input_is_none=options.in_place or options.diff)
    result = repair(
        project,
        select=options.select,
        ignore=options.ignore,
        gold=options.gold,
        whole_labels=options.whole_labels,
        detailed=options.diff or bool(options.log),
        execution=streaming_execution(options, project, writes_as_it_goes=not options.in_place),
    )
    rewriting = result.value
    with ExitStack() as stack:
        if options.log:
            log = stack.enter_context(output_to(project, options.log))
            stack.enter_context(_logging(rewriting, log))
        if options.in_place:
            rewriting.write_in_place()
        else:
            _write(rewriting, project, options, diff_format)

    summary = rewriting.summary
    verb = "would change" if options.diff else "changed"
    for line in [*summary.by_rule(), *summary.passed_over(), f"{verb} {summary.share_changed}"]:
        tell(line)
    tell_all(result.diagnostics)
    return 0


def _write(
    rewriting: "Rewriting", project: "Project", options: Options, diff_format: str | None
) -> None:
    with output_to(
        project, options.output, is_rewrite=not diff_format, is_only_result=not options.log
    ) as output:
        if diff_format:
            _write_diff(rewriting.sentences(), diff_format, output)
        else:
            output.data(rewriting.chunks(options.output or ""))


def _write_diff(sentences: "Iterable[Rewritten]", format: str, output: Output) -> None:
    from arcwise.repair.diff import diff_lines, diff_page

    if format == "html":
        output.lines([diff_page(sentences)])
    else:
        output.lines(diff_lines(sentences, output.colour))


@contextmanager
def _logging(rewriting: "Rewriting", log: Output) -> Iterator[None]:
    """While the block runs, each edit goes to the log as an item of one JSON array."""
    from arcwise.display.json_output import JsonArray, json_lines

    array = JsonArray()

    def write(sentences: "list[Rewritten]") -> None:
        records = (record for sentence in sentences for record in sentence.records())
        log.data(map(array.extended_by, json_lines(records)))

    rewriting.watch(write)
    yield
    log.data([array.ending()])
