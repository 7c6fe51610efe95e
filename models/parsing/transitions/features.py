"""The features of configurations, as places in a table of weights.

A template conjoins numbers, such as `distance`, and feature functions of the words that a
configuration names, such as `left:upos`. Stored parsers depend on the hashes of these.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arcwise.models.integer_keys import text_hashes
from arcwise.models.parsing.transitions.configurations import NUMBERS, WORDS
from arcwise.models.parsing.word_features import (
    HASH_BITS,
    WORD_PROPERTIES,
    WordFeatures,
    short_hashes,
)
from arcwise.models.templates import FeatureFunction, Template, parse_function
from arcwise.treebank.arrays import Ints


class ConfigurationTemplate(NamedTuple):
    """What a template reads of each word that it names, and the numbers that it reads."""

    words: dict[str, Template]
    numbers: tuple[str, ...]


def parse_configuration_template(line: str) -> ConfigurationTemplate:
    """Raises ValueError for a line that is no template."""
    numbers = tuple(name for name in line.split() if name in NUMBERS)
    words = defaultdict[str, list[FeatureFunction]](list)
    for name in line.split():
        if name not in numbers:
            word, _, function = name.partition(":")
            words[word].append(parse_function(function, WORD_PROPERTIES))
            if word not in WORDS or words[word][-1].is_multi_valued():
                raise ValueError(f"unknown feature function {name}")
    return ConfigurationTemplate({word: tuple(part) for word, part in words.items()}, numbers)


class ConfigurationFeatures:
    """The features that some templates give to configurations within a shard.

    Args:
        words: The features of the shard's words.
        templates: As lines of text.
        bits: The table of weights has two to this power of places.
    """

    def __init__(self, words: WordFeatures, templates: Sequence[str], bits: int) -> None:
        self._templates = [parse_configuration_template(line) for line in templates]
        self._seeds = short_hashes(text_hashes(templates))
        self._shift = np.uint32(HASH_BITS - bits)
        self._words = words

    def places(self, words: dict[str, Ints], numbers: dict[str, Ints]) -> Ints:
        """Cell [t, c] is template t's place for configuration c, which has these and those."""
        number_hashes = {
            name: short_hashes(values.astype(np.uint64) + text_hashes([name]))
            for name, values in numbers.items()
        }
        places = np.repeat(self._seeds[:, None], len(words["right"]), axis=1)
        for layer, template in zip(places, self._templates, strict=True):
            for word, part in template.words.items():
                layer += self._words.hashes(word, part).take(words[word])
            for name in template.numbers:
                layer += number_hashes[name]
        places >>= self._shift
        return places
