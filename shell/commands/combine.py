"""`arcwise combine`."""

from argparse import Namespace

from arcwise.compare.words import Words
from arcwise.models.voting import Ensemble
from arcwise.shell.learning import Changes, shards_of, words_of
from arcwise.shell.reading import held_corpus
from arcwise.shell.repairing import pieces
from arcwise.shell.terminal import output_to, progress, tell
from arcwise.treebank.writing.pieces import as_one_stream


def run(options: Namespace) -> int:
    corpora = [held_corpus(options, path) for path in options.paths]
    gold = [held_corpus(options, options.gold)] if options.gold else []
    shards = shards_of(corpora[0])
    changes = Changes()
    weights = options.weights
    first = Words.joined(Words.of(shard, ()) for shard in shards)
    ensemble = Ensemble([first, *map(words_of, corpora[1:])])
    if gold:
        weights = ensemble.accuracies(words_of(gold[0]))
        tell(f"using --weights {','.join(map(str, weights))}")
    inputs = [path for corpus in corpora + gold for path in corpus.paths]
    with (
        output_to(options.output, inputs) as output,
        progress("combining", wanted=not output.is_terminal) as advance,
    ):
        outcomes = ensemble.outcomes(
            shards, weights, projective=options.projective, progress=advance
        )
        output.data(as_one_stream(pieces(changes.watching(outcomes))))
    tell(str(changes))
    return 0
