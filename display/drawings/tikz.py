"""A sentence for LaTeX's tikz-dependency package."""

from collections.abc import Iterator

from arcwise.display.drawings.picture import Picture
from arcwise.treebank.reading.structure import ROOT_HEAD

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%_{}"}
    # In a deptext, \& separates the words.
    | {
        "&": r"\char38{}",
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
    }
    | {
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "[": "{[}",
        "]": "{]}",
    }
)


def tikz_lines(picture: Picture) -> Iterator[str]:
    order = list(range(len(picture.nodes)))[:: -1 if picture.is_right_to_left else 1]
    nodes = [picture.nodes[position] for position in order]
    forms = [node.form.translate(_ESCAPES) for node in nodes]
    forms = [
        form if node.mark is None else rf"\textbf{{{form}}}"
        for form, node in zip(forms, nodes, strict=True)
    ]
    yield from [f"% {picture.sent_id}", r"\begin{dependency}", r"  \begin{deptext}[column sep=1em]"]
    for row in (forms, [node.upos.translate(_ESCAPES) for node in nodes]):
        yield "    " + r" \& ".join(row) + r" \\"
    yield r"  \end{deptext}"
    for options, arcs in (("", picture.arcs), ("[edge below]", picture.enhanced)):
        for head, dependent, label in arcs:
            ends = f"{{{order[dependent] + 1}}}{{{label.translate(_ESCAPES)}}}"
            yield (
                rf"  \deproot{options}{ends}"
                if head == ROOT_HEAD
                else rf"  \depedge{options}{{{order[head] + 1}}}{ends}"
            )
    yield r"\end{dependency}"
