"""A trained parser, and its file. `training.py` makes one, and `applying.py` uses it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from arcwise.models.labeller import Labeller, content_of, labeller_from
from arcwise.models.parsing.arc_features import parse_arc_template
from arcwise.models.parsing.expectations import Expectations
from arcwise.models.parsing.scorer import Scorer
from arcwise.models.stored import (
    decode_array,
    encode_array,
    list_of_texts,
    model_bytes,
    reporting_damage,
)
from arcwise.treebank.reading.text_files import read_versioned
from arcwise.treebank.writing.gate import FileGate

FORMAT = "arcwise parser"
VERSION = 1

_WEIGHT_TYPE = "i1"


@dataclass(frozen=True, eq=False, repr=False)
class Parser:
    """A model that gives tagged words their heads and relations. `arcwise.parse` applies it.

    Attributes:
        pruner: It keeps a few possible heads for each word.
        stages: Each scores those heads, and can read the trees of the stage before it.
        labeller: It gives each arc its relation.
        expectations: The columns and tags of the words that it was trained on.

    >>> arcwise.train_parser(arcwise.load("examples/english.conllu"))
    <Parser: 2 stages, 29 labels>
    """

    pruner: Scorer
    stages: Sequence[Scorer]
    labeller: Labeller
    expectations: Expectations

    def __repr__(self) -> str:
        stages = "1 stage" if len(self.stages) == 1 else f"{len(self.stages)} stages"
        return f"<Parser: {stages}, {len(self.labeller.labels)} labels>"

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
            first, *others = map(_scorer_from, content["stages"])
            return Parser(
                _scorer_from(content["pruner"]),
                [first, *others],
                labeller_from(content["labeller"]),
                Expectations.checked(list_of_texts(content["columns"]), dict(content["tags"])),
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
            "pruner": _content_of_scorer(self.pruner),
            "stages": [_content_of_scorer(stage) for stage in self.stages],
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


def _content_of_scorer(scorer: Scorer) -> dict[str, Any]:
    return {"templates": scorer.templates, "weights": encode_array(scorer.weights, _WEIGHT_TYPE)}


def _scorer_from(content: dict[str, Any]) -> Scorer:
    templates = list_of_texts(content["templates"])
    for line in templates:
        parse_arc_template(line)
    weights = decode_array(content["weights"], _WEIGHT_TYPE)
    if not templates or len(weights) < 2 or len(weights).bit_count() != 1:
        raise ValueError("some of its templates or weights are missing")
    return Scorer(templates, weights)
