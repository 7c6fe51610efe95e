"""A trained parser, and its file. `training.py` makes one, and `applying.py` uses it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from arcwise.models.labeller import Labeller, content_of, labeller_from
from arcwise.models.parsing.expectations import Expectations
from arcwise.models.parsing.methods import stage_from
from arcwise.models.parsing.scorer import Scorer
from arcwise.models.parsing.stages import Stage
from arcwise.models.parsing.word_features import guide_query
from arcwise.models.stored import (
    list_of_texts,
    model_bytes,
    reporting_damage,
)
from arcwise.treebank.reading.text_files import read_versioned
from arcwise.treebank.writing.gate import FileGate

FORMAT = "arcwise parser"
VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Parser:
    """A model that gives tagged words their heads and relations. `arcwise.parse` applies it.

    Attributes:
        pruner: It keeps a few possible heads for each word.
        stages: Each gives the words their heads, and can read the trees of the stage before it.
        guide_labeller: If there are several, it labels each one's arcs for the next.
        labeller: It gives each arc its relation.
        formulas: Those whose truth is a feature.
        expectations: The columns and tags of the words that it was trained on.
        crossing_share: The share of their arcs that were not projective.

    >>> arcwise.train_parser(arcwise.load("examples/english.conllu"))
    <Parser: mst on swap, 29 labels>
    """

    pruner: Scorer
    stages: Sequence[Stage]
    guide_labeller: Labeller | None
    labeller: Labeller
    formulas: Sequence[str]
    expectations: Expectations
    crossing_share: float

    def __repr__(self) -> str:
        methods = " on ".join(stage.method for stage in reversed(self.stages))
        return f"<Parser: {methods}, {len(self.labeller.labels)} labels>"

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Parser":
        """The parser in a file.

        Args:
            path: A file that `save` or `arcwise parse train` wrote.

        >>> arcwise.train_parser(arcwise.load("examples"), method="mst").save("parser.json")
        >>> len(arcwise.Parser.load("parser.json").stages)
        1
        """
        file = os.fspath(path)
        content = read_versioned(file, FORMAT, VERSION)
        with reporting_damage(file):
            first, *others = map(stage_from, content["stages"])
            formulas = list_of_texts(content["formulas"])
            for formula in formulas:
                guide_query(formula)
            return Parser(
                Scorer.of_content(content["pruner"]),
                [first, *others],
                labeller_from(content["guide_labeller"]) if others else None,
                labeller_from(content["labeller"]),
                formulas,
                Expectations.checked(list_of_texts(content["columns"]), dict(content["tags"])),
                float(content["crossing_share"]),
            )

    def to_bytes(self) -> bytes:
        """The model's file, which is JSON.

        >>> parser = arcwise.train_parser(arcwise.load("examples"), method="mst")
        >>> b'"format": "arcwise parser"' in parser.to_bytes()
        True
        """
        content = {
            "format": FORMAT,
            "version": VERSION,
            "columns": self.expectations.columns,
            "tags": self.expectations.tags,
            "crossing_share": self.crossing_share,
            "formulas": self.formulas,
            "pruner": self.pruner.content(),
            "stages": [{"method": stage.method, **stage.content()} for stage in self.stages],
            "guide_labeller": self.guide_labeller and content_of(self.guide_labeller),
            "labeller": content_of(self.labeller),
        }
        return model_bytes(content)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model's file.

        Args:
            path: Where to write it.

        >>> arcwise.train_parser(arcwise.load("examples"), method="mst").save("parser.json")
        """
        with FileGate().writing(os.fspath(path)) as stream:
            stream.write(self.to_bytes())
