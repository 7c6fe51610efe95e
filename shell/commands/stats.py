"""`arcwise stats`."""

from arcwise.display.formats import TEXT
from arcwise.shell.arguments import (
    Options,
    Parser,
    add_format,
    add_output,
    add_paths,
    add_reading,
    add_rules,
)
from arcwise.shell.opening import chosen_format, open_project, streaming_execution
from arcwise.shell.terminal import output_to, tell_all

_FORMATS = (TEXT, "json", "html")


def declare(parser: Parser) -> None:
    """Describe a treebank: sizes, lengths, tags, relations and non-projectivity.

    arcwise stats treebank/ --by sent.genre
    arcwise stats treebank/ --where 'everywhere !Foreign=Yes' -o stats.html
    """
    add_paths(parser)
    parser.add_argument(
        "--by", action="append", metavar="KEY,...", help="give the figures for each group"
    )
    parser.add_argument(
        "--where", metavar="FORMULA", help="only the words at which this holds, and their sentences"
    )
    add_rules(parser)
    add_format(parser, _FORMATS)
    add_output(parser)
    add_reading(parser)


def run(options: Options) -> int:
    from arcwise.display.json_output import json_text
    from arcwise.query.stats import WHOLE_CORPUS
    from arcwise.workflows import stats

    format = chosen_format(options, _FORMATS)
    project = open_project(options)
    execution = streaming_execution(options, project)
    with output_to(project, options.output) as output:
        result = stats(
            project, by=options.by or (), where=options.where or "*", execution=execution
        )
        figures = result.value
        if format == "json":
            output.lines(
                [json_text(figures.groups if options.by else figures.groups[WHOLE_CORPUS])]
            )
        elif format == "html":
            output.lines([figures.to_html(" ".join(options.paths))])
        else:
            output.lines(figures.lines(output.colour))
    tell_all(result.diagnostics)
    return 0
