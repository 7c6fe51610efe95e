"""Paths and small treebanks for the tests."""

from pathlib import Path

import arcwise

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
ENGLISH = EXAMPLES / "english.conllu"
GAELIC = EXAMPLES / "gaelic.conllu"
AWKWARD = ROOT / "tests" / "data" / "awkward.conllu"


def conllu(*sentences):
    """Each sentence is words like `form/UPOS/head/deprel`, perhaps with `/feats`."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, upos, head, deprel, feats = [*word.split("/"), "_"][:5]
            lines.append(f"{number}\t{form}\t{form}\t{upos}\t_\t{feats}\t{head}\t{deprel}\t_\t_\n")
        lines.append("\n")
    return "".join(lines)


def with_heads(*sentences):
    return conllu(*(" ".join(f"w/X/{head}/dep" for head in heads) for heads in sentences))


def ids(text_or_bank, formula, **options):
    bank = text_or_bank
    if isinstance(bank, str):
        bank = arcwise.Treebank.from_text(bank)
    return [match.word_id for match in bank.query(formula, **options)]
