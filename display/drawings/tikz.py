"""A sentence for LaTeX's tikz-dependency package."""

import re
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
        "[": "{[}",
        "]": "{]}",
        # Of LaTeX's default fonts, only the typewriter one has a straight double quote.
        '"': r"\texttt{\char34}",
        # None of them has these, which a document need not have loaded the encoding T1 for.
        "«": r"\UseTextSymbol{T1}{\guillemotleft}",
        "»": r"\UseTextSymbol{T1}{\guillemotright}",
        "\u2039": r"\UseTextSymbol{T1}{\guilsinglleft}",
        "\u203a": r"\UseTextSymbol{T1}{\guilsinglright}",
        "\u201e": r"\UseTextSymbol{T1}{\quotedblbase}",
        "\u201a": r"\UseTextSymbol{T1}{\quotesinglbase}",
        # pdfLaTeX knows neither the thin spaces nor the minus sign, which numbers may have.
        "\u2009": r"\,",
        "\u202f": r"\,",
        "\u2212": r"\ensuremath{-}",
    }
)
# TeX would make one sign of each of these pairs: a dash, a double quote, or an inverted ! or ?.
_FIRST_OF_LIGATURE = re.compile(
    r"[-\u2013](?=-)|[!?`\u2018](?=[`\u2018])|['\u2019](?=['\u2019])|,(?=,)"
)


def tikz_lines(picture: Picture) -> Iterator[str]:
    """A `dependency` environment, with the enhanced arcs below the words."""
    rows = [
        [_form(node) for node in picture.nodes],
        *(list(map(_escaped, row)) for row in picture.rows.values),
        [_escaped(node.upos) for node in picture.nodes],
        *(list(map(_small, row)) for row in picture.rows.stacked_lists()),
    ]
    # LaTeX numbers the columns from the left, and from 1.
    columns = list(range(1, len(picture.nodes) + 1))
    if picture.is_right_to_left:
        rows = [row[::-1] for row in rows]
        columns.reverse()
    yield f"% {picture.sent_id}"
    yield r"\begin{dependency}"
    yield r"  \begin{deptext}[column sep=1em]"
    yield from map(_row, rows)
    yield r"  \end{deptext}"
    for arc in picture.arcs:
        yield _edge(arc, columns)
    for arc in picture.enhanced:
        yield _edge(arc, columns, options="[edge below]")
    for comment in picture.rows.comments:
        text = _braced(_escaped(comment))
        yield rf"  \node[anchor=north] at (current bounding box.south) {text};"
    yield r"\end{dependency}"


def _escaped(text: str) -> str:
    """What LaTeX prints as this text."""
    # Empty braces would not keep LuaLaTeX from joining a pair, but a kern does.
    return _FIRST_OF_LIGATURE.sub(r"\g<0>\\kern0pt", text.translate(_ESCAPES))


def _form(node: DrawnWord) -> str:
    form = _escaped(node.form)
    return form if node.mark is None else r"\textbf" + _braced(form)


def _small(item: str) -> str:
    return _braced(r"\scriptsize " + _escaped(item))


def _row(cells: list[str]) -> str:
    return "    " + r" \& ".join(cells) + r" \\"


def _edge(arc: DrawnArc, columns: list[int], options: str = "") -> str:
    dependent = _braced(columns[arc.dependent])
    label = _braced(_escaped(arc.label))
    if arc.head == ROOT_HEAD:
        return rf"  \deproot{options}{dependent}{label}"
    head = _braced(columns[arc.head])
    return rf"  \depedge{options}{head}{dependent}{label}"


def _braced(argument: str | int) -> str:
    return "{" + str(argument) + "}"
