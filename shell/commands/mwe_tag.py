"""`arcwise mwe tag`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from typing import Any

from arcwise.display.data_formats import TABLES
from arcwise.display.text import counted
from arcwise.mwe.index import LexiconIndex
from arcwise.mwe.lexicon import Lexicon
from arcwise.mwe.tagging import Tagger
from arcwise.shell.reading import chosen_format, definitions, open_corpus, read_through
from arcwise.shell.terminal import output_to, tell


def run(options: Namespace) -> int:
    kind = chosen_format(options, (*TABLES, "conllu"))
    corpus = open_corpus(options)
    lexicon = Lexicon.read(options.lexicon, column=options.column, flexibility=options.flexibility)
    index = LexiconIndex(lexicon, corpus.attributes, definitions(options, corpus))
    tagger = Tagger(index, "cupt" if kind in ("text", "conllu") else kind, options.longest)
    counts = Counter[str]()

    def results(bar: bool) -> Iterator[Any]:
        for tagged in read_through(corpus, tagger.in_shard, bar=bar):
            counts.update(tagged.counts)
            yield tagged.result

    inputs = [*corpus.paths, options.lexicon, *(options.rules or [])]
    with output_to(options.output, inputs) as output:
        output.data(tagger.written(results(not output.is_terminal), lexicon))
    for warning in index.warnings:
        tell(warning, "warning")
    tell(f"{counted(counts['expression'], 'expression')} in {counted(counts['word'], 'word')}")
    return 0
