"""Makes the README's pictures: the shell from a real terminal session, and a tree."""

import sys
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path

import arcwise

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
FORMULA = "VERB & <nsubj> s:* & <obj> o:* & o.id < s.id"
COLOURS = {
    "default": "#e6edf3",
    "red": "#ff7b72",
    "green": "#7ee787",
    "brown": "#e3b341",
    "blue": "#79c0ff",
}
COLOURS |= {"magenta": "#d2a8ff", "cyan": "#56d4dd", "white": "#e6edf3", "brightblack": "#484f58"}
CELL = 8.4
LINE = 17


def colour(name):
    return COLOURS.get(name) or (f"#{name}" if len(name) == 6 else name.removeprefix("bright"))


def screenshot(screen):
    parts = []
    for y in range(screen.lines):
        x = 0
        cells = (screen.buffer[y][column] for column in range(screen.columns))
        for (ink, paper, bold), run in groupby(cells, lambda cell: (cell.fg, cell.bg, cell.bold)):
            text = "".join(cell.data for cell in run)
            left = round(12 + x * CELL, 1)
            wide = round(len(text) * CELL, 1)
            if paper != "default":
                parts.append(
                    f'<rect x="{left}" y="{y * LINE + 11}" width="{wide}" '
                    f'height="{LINE}" fill="{colour(paper)}"/>'
                )
            if text.strip():
                style = f'fill="{colour(ink)}"' + ' font-weight="bold"' * bold
                parts.append(
                    f'<text x="{left}" y="{y * LINE + 24}" textLength="{wide}" '
                    f"{style}>{escape(text)}</text>"
                )
            x += len(text)
    size = f'width="{screen.columns * CELL + 24:.0f}" height="{screen.lines * LINE + 22}"'
    font = 'font-family="Menlo, Consolas, \'DejaVu Sans Mono\', monospace" font-size="14"'
    body = (
        "\n".join(parts)
        .replace("  ", "\xa0\xa0")
        .replace("> ", ">\xa0")
        .replace(" <", "\xa0<")
        .replace("\xa0 ", "\xa0\xa0")
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>\n<rect width="100%" '
        f'height="100%" rx="8" fill="#0d1117"/>\n{body}\n</svg>\n'
    )


def main():
    sys.path.insert(0, str(ROOT / "tests"))
    from terminal import Terminal

    with tempfile.TemporaryDirectory() as folder:
        shell = Terminal(
            "examples/gaelic.conllu", folder=ROOT, history=Path(folder, "h"), size=(24, 96)
        )
        shell.enter(FORMULA, "3 matches (")
        shell.enter(".draw 2", "PUNCT")
        shell.type("NOUN & Case=", "Gen")
        shell.wait_for("expected a value")
        while shell.read():
            pass
        (HERE / "shell.svg").write_text(screenshot(shell.screen), encoding="utf-8")
        shell.process.close(force=True)
    match = arcwise.load(ROOT / "examples").query(FORMULA)[0]
    (HERE / "tree.svg").write_text(match.draw("svg") + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
