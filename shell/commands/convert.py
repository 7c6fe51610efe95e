"""`arcwise convert`."""

from argparse import Namespace

from arcwise.logic.language.ruleset import Rules
from arcwise.repair.conversion import Conversion, input_sources
from arcwise.shell.reading import open_corpus, read_through, report_skipped
from arcwise.shell.settings import names
from arcwise.shell.terminal import output_to, tell


def run(options: Namespace) -> int:
    corpus = open_corpus(options, find=lambda paths, kind: input_sources(paths, kind, options.tags))
    conversion = Conversion(
        corpus,
        options.output or "",
        to=options.to,
        columns=names(options.columns),
        drop=names(options.drop),
        rules=Rules(*options.rules) if options.rules else None,
    )
    inputs = [*corpus.paths, *(options.rules or ()), options.tags or ""]
    with output_to(options.output, inputs) as output:
        results = read_through(corpus, conversion.work, bar=not output.is_terminal)
        output.data(conversion.stream(results))
    for warning in conversion.warnings():
        tell(warning, "warning")
    report_skipped(corpus)
    return 0
