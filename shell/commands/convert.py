"""`arcwise convert`."""

import sys
from argparse import Namespace

from arcwise.query.rules import Rules
from arcwise.repair.conversion import Conversion, input_sources
from arcwise.shell.reading import read_through, report_skipped
from arcwise.shell.settings import names
from arcwise.shell.terminal import output_to, tell
from arcwise.treebank.corpus import Corpus
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.sources import STDIN


def run(options: Namespace) -> int:
    if not options.paths and sys.stdin.isatty():
        raise ArcwiseError("name what to convert: a file, a folder, or - for standard input")
    sources = input_sources(options.paths or [STDIN], options.input_format, options.tags)
    corpus = Corpus(
        sources, skip_bad=options.skip_bad, cache=not options.no_cache, jobs=options.jobs
    )
    if "polars" not in sys.modules:
        corpus.fork_workers(1.5)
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
