"""What an edit of one sentence has to know about the document around it."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import where
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard

# Each lists links such as `e1<e2:part`, and stands where a mention of e2 starts.
LINK_KEYS = ("Bridge", "SplitAnte", "Split")
_ANTECEDENT = re.compile(r"([^,<]+)<")

# A file, and a document's number in it.
_DocumentId = tuple[str, int]


class Documents:
    """A shard's documents. Few edits ask about them, so nothing is worked out beforehand."""

    def __init__(self, shard: Shard) -> None:
        self._shard = shard

    @lazy
    def entity_fields(self) -> list[str | None]:
        """What `# global.Entity` declares, for each sentence."""
        return self._shard.origins.sections("entity_fields")

    def may_link_to(self, sentence: int, entity: str) -> bool:
        """False if no link in the sentence's document has this entity as its antecedent."""
        document = self._ids[sentence]
        return document in self._cut_by_shard or entity in self._antecedents[document]

    @lazy
    def _ids(self) -> list[_DocumentId]:
        sentences = np.arange(self._shard.graph.sentence_count)
        places = self._shard.origins.with_own_comments(sentences)
        return [(place.file, place.documents) for place in places]

    @lazy
    def _cut_by_shard(self) -> set[_DocumentId]:
        """The documents that may have further sentences in the shard before or after."""
        shard = self._shard
        cut = set()
        if shard.pieces[0].offset:
            start = shard.origins.starts[0]
            cut.add((start.file, start.documents))
        if not shard.is_last:
            cut.add(self._ids[-1])
        return cut

    @lazy
    def _antecedents(self) -> defaultdict[_DocumentId, set[str]]:
        antecedents: defaultdict[_DocumentId, set[str]] = defaultdict(set)
        for key in LINK_KEYS:
            column = self._shard.attributes.text(f"misc.{key}")
            nodes = where(column.codes != 0)
            sentences = self._shard.graph.sentence.take(nodes).tolist()
            for sentence, links in zip(sentences, column.take(nodes).texts(), strict=True):
                antecedents[self._ids[sentence]].update(_ANTECEDENT.findall(links))
        return antecedents


class Document(NamedTuple):
    """The document of one sentence. With no `documents`, the sentence stands by itself."""

    documents: Documents | None = None
    sentence: int = 0

    @property
    def entity_fields(self) -> str | None:
        return self.documents.entity_fields[self.sentence] if self.documents else None

    def may_link_to(self, entity: str) -> bool:
        return self.documents is not None and self.documents.may_link_to(self.sentence, entity)
