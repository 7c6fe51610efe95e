"""Counts what the statistics need in one shard."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from arcwise.logic.language.builder import Key
from arcwise.query.hits import Hits
from arcwise.query.tally import Group, tally
from arcwise.treebank.arrays import Ints, Mask, marked, where
from arcwise.treebank.column import Column, combined

# For each measure, counts by the keys' values and then the measure's own.
MeasureCounts = dict[str, Counter[Group]]


def count_measures(hits: Hits, keys: Sequence[Key]) -> MeasureCounts:
    """Words count if they match. A sentence counts, whole, in each group that has a word of it."""
    graph = hits.shard.graph
    attributes = hits.shard.attributes
    groups = [hits.column(key) for key in keys]
    # One match for each pair of a group and a sentence.
    _, representatives = np.unique(combined(groups, hits.sentence), return_index=True)

    def per_word(column: Column, only: Mask | None = None) -> Counter[Group]:
        columns = [*groups, column.take(hits.nodes)]
        if only is not None:
            rows = where(only.take(hits.nodes))
            columns = [part.take(rows) for part in columns]
        return tally(columns)

    def per_sentence(values: Ints) -> Counter[Group]:
        sentences = hits.sentence.take(representatives)
        own = Column.of_numbers(values.take(sentences).astype(float))
        return tally([*(column.take(representatives) for column in groups), own])

    def greatest_in_sentence(values: Ints) -> Ints:
        return np.maximum.reduceat(values[: graph.word_count], graph.sentence_start[:-1])

    nonprojective = attributes.flag("nonprojective")
    opens_range = marked(hits.shard.structure.range_first, graph.size)
    opens_token = ~attributes.flag("multiword") | opens_range
    return {
        "tokens": per_word(Column.absent(graph.size), opens_token),
        "sentence_lengths": per_sentence(graph.sentence_lengths),
        "upos": per_word(attributes.text("upos")),
        "relations": per_word(attributes.text("deprel")),
        "dependency_lengths": per_word(attributes.text("distance")),
        "nonprojective_by_relation": per_word(attributes.text("deprel"), nonprojective),
        "nonprojective_sentences": per_sentence(greatest_in_sentence(nonprojective)),
        "gap_degree": per_sentence(greatest_in_sentence(attributes.number("gap_degree"))),
        "ill_nested": per_sentence(greatest_in_sentence(attributes.flag("ill_nested"))),
    }
