"""A sentence for LaTeX's tikz-dependency package."""

from collections.abc import Iterator

from arcwise.display.drawings.picture import DrawnArc, DrawnWord, Picture
from arcwise.treebank.reading.tokens import ROOT_HEAD

_ESCAPES = str.maketrans(
    {
        "#": r"\#",
        "$": r"\$",
        "%": r"\%",
        "_": r"\_",
        "{": r"\{",
        "}": r"\}",
        # In a deptext, \& separates the words.
        "&": r"\char38{}",
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "[": "{[}",
        "]": "{]}",
    }
)


def tikz_lines(picture: Picture) -> Iterator[str]:
    """A `dependency` environment, with the enhanced arcs below the words."""
    nodes = list(picture.nodes)
    # LaTeX numbers the columns from the left, and from 1.
    columns = list(range(1, len(nodes) + 1))
    if picture.is_right_to_left:
        nodes.reverse()
        columns.reverse()
    yield f"% {picture.sent_id}"
    yield r"\begin{dependency}"
    yield r"  \begin{deptext}[column sep=1em]"
    yield _row([_form(node) for node in nodes])
    yield _row([node.upos.translate(_ESCAPES) for node in nodes])
    yield r"  \end{deptext}"
    for arc in picture.arcs:
        yield _edge(arc, columns)
    for arc in picture.enhanced:
        yield _edge(arc, columns, options="[edge below]")
    yield r"\end{dependency}"


def _form(node: DrawnWord) -> str:
    form = node.form.translate(_ESCAPES)
    return form if node.mark is None else r"\textbf" + _braced(form)


def _row(cells: list[str]) -> str:
    return "    " + r" \& ".join(cells) + r" \\"


def _edge(arc: DrawnArc, columns: list[int], options: str = "") -> str:
    dependent = _braced(columns[arc.dependent])
    label = _braced(arc.label.translate(_ESCAPES))
    if arc.head == ROOT_HEAD:
        return rf"  \deproot{options}{dependent}{label}"
    head = _braced(columns[arc.head])
    return rf"  \depedge{options}{head}{dependent}{label}"


def _braced(argument: str | int) -> str:
    return "{" + str(argument) + "}"
