"""Trains a parser's labeller.

It has the features and the form of the one that `relabel` trains. But MIRA's scores say only which
label wins, and a parser needs the probability of each, so this one learns as the stages do.
"""

from collections.abc import Callable, Sequence

import numpy as np

from arcwise.models.integer_keys import shuffled
from arcwise.models.label_examples import LabelExamples
from arcwise.models.labeller import Labeller
from arcwise.models.parsing.adagrad import Batch, Regime, in_batches, learned_weights, penalties_of
from arcwise.treebank.shard import Shard

# A label that is one margin ahead of another is so much ahead in log probability.
_LOG_ODDS_OF_MARGIN = 6.0
LABEL_REGIME = Regime(epochs=4, learning_rate=0.1, dropout=0.3, is_averaged=False)
# Weights are rounded to steps of this size, which makes the file several times as small.
_STEP = 1 / 32
# A weight of up to so many steps is dropped, and so is a feature with none of over so many.
_NOISE_STEPS = 1
_STEPS_OF_IDLE_FEATURE = 2


def learned_labeller(
    gold: Sequence[Shard],
    formulas: Sequence[str],
    templates: Sequence[str],
    after_epoch: Callable[[], None],
) -> Labeller:
    examples = LabelExamples(gold, formulas, templates)
    labels = np.arange(examples.shape[1])
    batches = []
    for words in in_batches(shuffled(len(examples.gold), seed=0)):
        is_right = examples.gold[words, None] == labels
        rows = np.ascontiguousarray(examples.features[words].T)
        batches.append(Batch(rows, penalties_of(examples.allowed[words]), is_right))
    weights = learned_weights(batches, examples.shape, LABEL_REGIME, after_epoch)
    # The table is large, so it is changed in place.
    weights /= _STEP
    np.rint(weights, out=weights)
    sizes = np.abs(weights)
    weights[sizes <= _NOISE_STEPS] = 0
    weights[sizes.max(axis=1) <= _STEPS_OF_IDLE_FEATURE] = 0
    weights *= _STEP / _LOG_ODDS_OF_MARGIN
    return examples.labeller(weights)
