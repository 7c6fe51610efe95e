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
    ranked = sorted(close, key=lambda found: (-found[1], OSA.distance(word, found[0])))
    return ranked[0][0] if ranked else None


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    suggestion = nearest(word, candidates)
    return f"; did you mean {suggestion}?" if suggestion else ""
