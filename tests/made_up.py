"""A made-up language, for the tests of parsers."""

import random

from support import conllu

import arcwise


def clause(chance, *, crossing=False):
    """The preposition tells what its phrase belongs to."""
    subject, thing, other = (chance.choice(["cat", "dog", "boat", "hill", "net"]) for _ in range(3))
    verb = chance.choice(["sees", "finds", "mends"])
    marker = chance.choice(["of", "on"])
    arc = "4/nmod" if marker == "of" else "2/obl"
    if crossing:
        subject, marker, arc = "man", "with", "1/nmod"
    return (
        f"{subject}/NOUN/2/nsubj {verb}/VERB/0/root the/DET/4/det {thing}/NOUN/2/obj "
        f"{marker}/ADP/6/case {other}/NOUN/{arc}"
    )


def language(count, seed):
    chance = random.Random(seed)
    return conllu(*(clause(chance, crossing=number % 4 == 0) for number in range(count)))


def changed(text, **columns):
    """The text with one value in each of these columns."""
    places = {"lemma": 2, "upos": 3, "xpos": 4, "head": 6, "deprel": 7}
    lines = [line.split("\t") for line in text.split("\n")]
    for cells in lines:
        for column, value in columns.items():
            if cells[0].isdigit():
                cells[places[column]] = value
    return "\n".join(map("\t".join, lines))


def parsed(text, model, **options):
    return arcwise.parse(arcwise.Treebank.from_text(text), model, **options).to_conllu()


def tagged(text):
    return changed(text, head="_", deprel="_")


def bank(text):
    return arcwise.Treebank.from_text(text)


def ambiguous(count, seed):
    """Here `by` belongs to the verb three times in four, and nothing tells when."""
    chance = random.Random(seed)
    arcs = ["2/obl", "2/obl", "2/obl", "4/nmod"]
    subjects = chance.choices(["cat", "dog", "boat"], k=count)
    middle = "sees/VERB/0/root the/DET/4/det dog/NOUN/2/obj by/ADP/6/case"
    return conllu(
        *(f"{each}/NOUN/2/nsubj {middle} hill/NOUN/{chance.choice(arcs)}" for each in subjects)
    )
