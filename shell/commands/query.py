"""`arcwise query`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator

from arcwise.logic import syntax as s
from arcwise.logic.builder import Key
from arcwise.query import exports, selection
from arcwise.query.concordance import CONTEXT, concordance
from arcwise.query.display import counted
from arcwise.query.frequencies import Frequencies, Group, tally_hits
from arcwise.query.hits import Hits, Query
from arcwise.query.unseen import Unseen
from arcwise.shell.reading import chosen_format, open_corpus, read_through, report_skipped
from arcwise.shell.terminal import Output, output_to, tell
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.parallel import in_parallel

_FORMATS = ("tsv", "csv", "json", "jsonl", "conllu")


class _Totals:
    """Watches the matches go by."""

    def __init__(self, unseen: Unseen) -> None:
        self.unseen, self.complete = unseen, False
        self.matches = self.sentences = self.all_sentences = self.all_words = 0
        self.nothing: list[Hits] = []

    def watch(self, stream: Iterable[Hits], *, sentences: bool) -> Iterator[Hits]:
        for hits in stream:
            self.unseen.look(hits.shard)
            self.matches += len(hits)
            self.sentences += len(hits.sentences) if sentences else 0
            self.all_sentences += hits.shard.graph.sentence_count
            self.all_words += hits.shard.graph.word_count
            self.nothing = [hits.take(slice(0))]
            self.complete = hits.shard.is_last
            yield hits

    def summary(self, shown: int) -> str:
        if not self.complete:
            return f"stopped after {counted(shown, 'match')}"
        found = f"{counted(self.matches, 'match')} in {counted(self.sentences, 'sentence')}"
        read = f"{counted(self.all_words, 'word')} in {counted(self.all_sentences, 'sentence')}"
        return f"{found}, of {read}" + (f"; {shown:,} shown" if shown < self.matches else "")


def run(options: Namespace) -> int:
    kind = chosen_format(options, _FORMATS)
    if kind == "conllu" and (options.by or options.show):
        raise ArcwiseError("CoNLL-U output is whole sentences; it takes neither --by nor --show")
    corpus = open_corpus(options)
    query = Query(options.formula, corpus.attributes, empty_nodes=options.empty_nodes)
    keys = query.keys(*(options.by or options.show or ()))
    totals = _Totals(Unseen([query.written, *(key.value for key in keys)]))

    with output_to(options.output, (source.path for source in corpus.sources)) as output:
        lists = not (options.count or options.by)
        found = read_through(corpus, query.run, bar=not (lists and output.is_terminal))
        stream: Iterable[Hits] = totals.watch(found, sentences=lists)
        if options.sample is not None:
            stream = selection.sample(stream, options.sample, options.seed) or totals.nothing
        if options.limit is not None and not options.by:
            stream = selection.first(stream, options.limit)

        if options.count:
            output.lines([str(sum(map(len, stream)))])
        elif options.by:
            _write_frequencies(stream, keys, kind, options, output)
        elif kind == "conllu":
            output.data(exports.sentence_bytes(stream))
        elif kind != "text":
            frames = in_parallel(lambda hits: exports.frame(hits, keys), stream, options.jobs)
            output.data(exports.table_bytes(frames, kind))
        else:
            shown, context = 0, CONTEXT if options.context is None else options.context
            for hits in filter(len, stream):
                output.lines(concordance(hits, keys, context, output.colour))
                shown += len(hits)
            output.lines([totals.summary(shown)])

    # After an early stop, a value not seen so far may yet be in the rest.
    if totals.complete:
        for warning in totals.unseen.warnings():
            tell(warning, "warning")
    report_skipped(corpus)
    return 0


def _write_frequencies(
    stream: Iterable[Hits], keys: list[Key], kind: str, options: Namespace, output: Output
) -> None:
    counts = Counter[Group]()
    for part in in_parallel(lambda hits: tally_hits(hits, keys), stream, options.jobs):
        counts.update(part)
    frequencies = Frequencies([key.label for key in keys], counts)
    if kind == "text":
        output.lines(frequencies.lines(options.limit, output.colour))
    else:
        output.data(exports.table_bytes([frequencies.to_frame()[: options.limit]], kind))
    for index, key in enumerate(keys):
        if isinstance(key.value, s.Capture) and counts and all(g[index] is None for g in counts):
            tell(f"{key.label} captured nothing; a pattern has to match the whole value", "warning")
