"""Guesses what a misspelt name was meant to be."""

from collections.abc import Iterable


def nearest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that the word is most likely a slip for, if any is close."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    close = extract(
        word,
        sorted(candidates),
        scorer=OSA.normalized_similarity,
        processor=str.casefold,
        score_cutoff=0.5,
        limit=10,
    )
    if not close:
        return None
    similarity = {candidate: score for candidate, score, _ in close}
    # Similarity ignores letter case, so the distance with case settles a tie.
    return min(similarity, key=lambda found: (-similarity[found], OSA.distance(word, found)))


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    """A suggestion to end a message with, or nothing if no candidate is close."""
    suggestion = nearest(word, candidates)
    return f"; did you mean {suggestion}?" if suggestion else ""
