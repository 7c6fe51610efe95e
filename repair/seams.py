"""Repairs a corpus shard by shard, with the same result as if it were in one piece.

Only a join looks beyond its sentence. Each shard is first repaired by itself. If a join has looked
for a neighbour beyond an edge at which the file goes on, the shards on both sides of that edge are
repaired again as one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from arcwise.logic.language.rules import JOIN_SENTENCES, Repair
from arcwise.repair.editor import Editor, RepairError
from arcwise.repair.engine import apply_repairs, apply_with
from arcwise.repair.rows import NEXT, PREVIOUS
from arcwise.treebank.errors import LimitError
from arcwise.treebank.origin import Origin
from arcwise.treebank.reading.sources import SHARD_BYTES, Piece
from arcwise.treebank.shard import Shard

Value = TypeVar("Value")
# A value waits until so much text has followed it, in case joins work their way back to it.
_HELD_BYTES = SHARD_BYTES // 2


class _Stretch(NamedTuple, Generic[Value]):
    """One or more shards as they were read, and what came of repairing them by themselves.

    An error waits too, since the neighbours that were missing may have been its cause.
    """

    pieces: list[Piece]
    starts: list[Origin]
    edges_tried: set[str]
    result: Value | RepairError

    @property
    def size(self) -> int:
        return sum(piece.size for piece in self.pieces)


def repaired(
    each_shard: Callable[[Callable[[Shard], Any]], Iterator[Any]],
    repairs: Sequence[Repair],
    conclude: Callable[[Editor], Value],
) -> Iterator[Value]:
    """A value for each shard, or for several together, in order.

    Args:
        each_shard: Gives what a function makes of each shard of the corpus.
        repairs: Those to run.
        conclude: Gives the value, once the repairs have run. It has to pickle.
    """
    if not any(repair.has_action(JOIN_SENTENCES) for repair in repairs):
        return each_shard(partial(_concluded, repairs, conclude))
    work = partial(_repaired_alone, repairs, conclude)
    return _mended(each_shard(work), work)


def _concluded(
    repairs: Sequence[Repair], conclude: Callable[[Editor], Value], shard: Shard
) -> Value:
    return conclude(apply_repairs(repairs, shard))


def _repaired_alone(
    repairs: Sequence[Repair], conclude: Callable[[Editor], Value], shard: Shard
) -> _Stretch[Value]:
    editor = Editor(shard)
    result: Value | RepairError
    try:
        apply_with(repairs, editor)
        result = conclude(editor)
    except RepairError as error:
        result = error
    return _Stretch(shard.spliced({}), shard.origins.starts, editor.order.edges_tried, result)


def _mended(
    stretches: Iterable[_Stretch[Value]], work: Callable[[Shard], _Stretch[Value]]
) -> Iterator[Value]:
    held: list[_Stretch[Value]] = []
    for group in _entangled_groups(stretches):
        stretch = group[0] if len(group) == 1 else work(_as_one_shard(group))
        while held and _are_entangled(held[-1], stretch):
            stretch = work(_as_one_shard([held.pop(), stretch]))
        if not held and stretch.pieces[0].offset and PREVIOUS in stretch.edges_tried:
            file = stretch.pieces[0].file
            raise LimitError(f"{file}: one join leads to another through {_HELD_BYTES >> 20} MB")
        held.append(stretch)
        while sum(later.size for later in held[1:]) >= _HELD_BYTES:
            yield _value(held.pop(0))
    yield from map(_value, held)


def _entangled_groups(stretches: Iterable[_Stretch[Value]]) -> Iterator[list[_Stretch[Value]]]:
    """Taking a whole run of shards at once saves repairing the first of them again and again."""
    group: list[_Stretch[Value]] = []
    for stretch in stretches:
        if group and not _are_entangled(group[-1], stretch):
            yield group
            group = []
        group.append(stretch)
    if group:
        yield group


def _are_entangled(first: _Stretch[Value], second: _Stretch[Value]) -> bool:
    file_goes_on = second.pieces[0].offset > 0
    return file_goes_on and (NEXT in first.edges_tried or PREVIOUS in second.edges_tried)


def _as_one_shard(stretches: Sequence[_Stretch[Value]]) -> Shard:
    """Each stretch but the first begins with a piece that continues the one before it."""
    runs = [[piece] for piece in stretches[0].pieces]
    starts = list(stretches[0].starts)
    for stretch in stretches[1:]:
        runs[-1].append(stretch.pieces[0])
        runs += [[piece] for piece in stretch.pieces[1:]]
        starts += stretch.starts[1:]
    pieces = []
    for run in runs:
        data = b"".join(piece.data or b"" for piece in run)
        pieces.append(run[0]._replace(size=len(data), data=data))
    shard = Shard(pieces)
    shard.origins.starts = starts
    return shard


def _value(stretch: _Stretch[Value]) -> Value:
    if isinstance(stretch.result, RepairError):
        raise stretch.result
    return stretch.result
