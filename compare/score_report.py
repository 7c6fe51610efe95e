"""Scores as tables and as data."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from arcwise.compare.bootstrap import Difference
from arcwise.compare.scoring import Score, Scores
from arcwise.display.tables import Table

_COMPARED = ("UAS", "LAS", "CLAS", "MLAS", "BLEX")
_CONFUSION_FIELDS = ("gold", "system", "same_head", "count")


@dataclass(frozen=True)
class ScoreReport:
    """One system's scores, perhaps beside a second's.

    Attributes:
        relations: Whether LAS is broken down by relation.
        confusions: How many of the commonest errors are listed.
        samples: For the bootstrap that compares the two systems.
        seed: For the same.
    """

    first: Scores
    second: Scores | None = None
    _: KW_ONLY
    relations: bool
    confusions: int
    samples: int
    seed: int

    def tables(self) -> Iterator[Table]:
        if self.second is None:
            yield _score_table("measure", self.first.counts)
        else:
            yield self._comparison_table(self.second)
        if self.relations:
            yield _score_table("relation", self.first.by_relation())
        if self.confusions:
            rows = [["gold", "system", "head", "count"]]
            for gold, system, same_head, count in self.first.confusions(self.confusions):
                rows.append([gold, system, "right" if same_head else "wrong", f"{count:,}"])
            yield Table(rows, text_columns=3)

    def as_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {name: round(f1, 2) for name, f1 in self.first.items()}
        if self.relations:
            data["relations"] = {
                name: score._asdict() | {"f1": round(score.f1, 2)}
                for name, score in self.first.by_relation().items()
            }
        if self.confusions:
            errors = self.first.confusions(self.confusions)
            data["confusions"] = [
                dict(zip(_CONFUSION_FIELDS, each, strict=True)) for each in errors
            ]
        if self.second is not None:
            data["other"] = replace(self, first=self.second, second=None).as_data()
            differences = self._differences(self.second)
            data["difference"] = {name: each._asdict() for name, each in differences.items()}
        return data

    def _differences(self, second: Scores) -> dict[str, Difference]:
        return {
            name: self.first.against(second, name, self.samples, self.seed) for name in _COMPARED
        }

    def _comparison_table(self, second: Scores) -> Table:
        rows = [["measure", "first", "second", "difference", "95% interval", "p"]]
        for name, (points, low, high, p) in self._differences(second).items():
            scores = [f"{self.first[name]:.2f}", f"{second[name]:.2f}"]
            rows.append([name, *scores, f"{points:+.2f}", f"{low:+.2f} to {high:+.2f}", f"{p:.3f}"])
        return Table(rows)


def _score_table(heading: str, scores: Mapping[str, Score]) -> Table:
    rows = [[heading, "precision", "recall", "F1", "in gold"]]
    for name, score in scores.items():
        percentages = (f"{figure:.2f}" for figure in (score.precision, score.recall, score.f1))
        rows.append([name, *percentages, f"{score.gold:,}"])
    return Table(rows)
