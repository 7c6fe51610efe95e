"""A conversion: what is read, the repairs on the way, and the format that is written."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from arcwise.display.text import counted
from arcwise.logic.language.packs import table_file
from arcwise.logic.language.rules import Repair
from arcwise.logic.language.ruleset import Rules
from arcwise.repair.outcome import repair_shard
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import (
    CONLLU,
    CUPT,
    FORMATS,
    attribute_name,
    declaration,
    format_suffix,
)
from arcwise.treebank.reading.brown import Tagset, find_brown_sources
from arcwise.treebank.reading.sources import Source, find_sources
from arcwise.treebank.reading.tagset import read_tagset
from arcwise.treebank.running.corpus import Corpus
from arcwise.treebank.shard import Shard
from arcwise.treebank.spelling import did_you_mean
from arcwise.treebank.writing.recasting import COMMENTS, LINE_KINDS, Target, recast

BROWN = "brown"
PLUS = "conllup"
CONLLX = "conllx"
_BY_SUFFIX = {f".{name}": name for name in (*FORMATS, PLUS)} | {".conll": CONLLX}


def input_sources(paths: Iterable[str], input_format: str | None, tags: str | None) -> list[Source]:
    """A tag table says that the files are in Brown format."""
    if tags and input_format not in (None, BROWN):
        raise ArcwiseError(f"a tag table is for Brown-format text, not for {input_format}")
    if tags or input_format == BROWN:
        return find_brown_sources(paths, read_tagset(table_file(tags), tags) if tags else Tagset())
    return find_sources(paths, input_format)


class Converted(NamedTuple):
    data: bytes
    skips: Counter[tuple[str, str]]


def convert_shard(repairs: Sequence[Repair], target: Target, shard: Shard) -> Converted:
    skips = Counter[tuple[str, str]]()
    if repairs:
        outcome = repair_shard(repairs, shard)
        starts = shard.origins.starts
        shard = Shard(outcome.pieces) if outcome.changed else shard
        skips = outcome.skips
        shard.origins.starts = starts
    return Converted(recast(shard, target), skips)


class Conversion:
    """`output` is the name that the result will have, which may say what format it is in."""

    def __init__(
        self,
        corpus: Corpus,
        output: str = "",
        *,
        to: str | None = None,
        columns: Sequence[str] = (),
        drop: Sequence[str] = (),
        rules: Rules | None = None,
    ) -> None:
        to = to or (PLUS if columns else _BY_SUFFIX.get(format_suffix(output), "conllu"))
        present = dict.fromkeys(column for source in corpus.sources for column in source.columns)
        wanted = _columns(to, columns, tuple(present))
        # Ranges and empty nodes are known by their IDs.
        kinds = () if to == CONLLX else LINE_KINDS if "id" in wanted else (COMMENTS,)
        target = Target(wanted, kinds, _dropped(drop, present))
        if rules:
            rules.require(corpus.attributes)
            if not rules.repairs:
                raise ArcwiseError("there is no repair in the rules")
        # Plus declares its columns even if they are the usual ten, as any .cupt file does.
        named = "plus.cupt" if to == PLUS else output
        self._heading = b"" if to == CONLLX else declaration(wanted, named)
        self.work: Callable[[Shard], Converted] = partial(
            convert_shard, rules.repairs if rules else (), target
        )
        self._skips = Counter[tuple[str, str]]()

    def stream(self, results: Iterable[Converted]) -> Iterator[bytes]:
        """The new file, from what `work` gave for each shard."""
        heading = self._heading
        for result in results:
            self._skips += result.skips
            yield heading + result.data
            heading = b""

    def warnings(self) -> list[str]:
        return [
            f"{rule} passed over {counted(count, 'word')}: {reason}"
            for (rule, reason), count in self._skips.items()
        ]


def _columns(to: str, asked: Sequence[str], present: tuple[str, ...]) -> tuple[str, ...]:
    if to not in (*FORMATS, PLUS):
        raise ArcwiseError(f"unknown format {to!r}: use one of {', '.join([*FORMATS, PLUS])}")
    if to != PLUS:
        if asked:
            raise ArcwiseError(f"the columns of {to} are fixed; only {PLUS} lets you choose them")
        return FORMATS[to]
    columns = tuple(name.lower() for name in asked) or present
    if len(columns) < 2 or len(set(map(attribute_name, columns))) < len(columns):
        raise ArcwiseError("name two or more columns, each once")
    known = {*present, *CUPT, *FORMATS[CONLLX]}
    for name in columns:
        # CoNLL-U Plus gives every further column a namespace, so a bare unknown name is a slip.
        if name not in known and (":" not in name or len(name.split()) > 1):
            hint = did_you_mean(name, known) or "; name a new one like PROJECT:NAME"
            raise ArcwiseError(f"there is no column {name}{hint}")
    return columns


def _dropped(asked: Sequence[str], present: Iterable[str]) -> frozenset[str]:
    known = {*present, *CONLLU, *LINE_KINDS} - {"id"}
    for name in map(str.lower, asked):
        if name not in known:
            hint = did_you_mean(name, known) or f"; choose from {', '.join(sorted(known))}"
            raise ArcwiseError(f"{name} cannot be dropped{hint}")
    return frozenset(map(str.lower, asked))
