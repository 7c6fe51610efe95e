"""TikZ drawings, as pdfLaTeX compiles and prints them."""

import shutil
import string
import subprocess

import pytest

import arcwise

LIGATURES = ["--", "---", "a--b", "\u2013-", "``", "''", "\u2019\u2019", "!`", "?`", ",,"]


def drawn(form):
    """A word that has this text as its form, its tag and its relation too."""
    text = f"1\t{form}\t_\t{form}\t_\t_\t0\t{form}\t_\t_\n2\tw\t_\tX\t_\t_\t1\t{form}\t_\t_\n\n"
    return arcwise.Treebank.from_text(text).query("root")[0].draw("tikz")


def output_of(*command, folder=None):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


@pytest.fixture(params=["", r"\usepackage[T1]{fontenc}"], ids=["plain", "T1"])
def compiled(request, tmp_path):
    if output_of("kpsewhich", "tikz-dependency.sty", "environ.sty").returncode:
        pytest.skip("needs the LaTeX packages tikz-dependency and environ")

    def compile_forms(forms):
        lines = [
            r"\documentclass{article}\pagestyle{empty}\usepackage{tikz-dependency}",
            request.param,
            r"\begin{document}",
            *(drawn(form) + r"\newpage" for form in forms),
            r"\end{document}",
        ]
        (tmp_path / "t.tex").write_text("\n".join(lines), encoding="utf-8")
        ran = output_of("pdflatex", "-interaction=nonstopmode", "t.tex", folder=tmp_path)
        assert ran.returncode == 0, ran.stdout
        return tmp_path / "t.pdf"

    return compile_forms


def test_ligatures_are_broken():
    assert r"\deproot{1}{a-\kern0pt-\kern0pt-b-c}" in drawn("a---b-c")


def test_all_punctuation_compiles(compiled):
    beyond_ascii = "«»\u2039\u203a\u201e\u201a“”…\u2013—\u2212°£§¿"
    forms = [*string.punctuation, string.punctuation, beyond_ascii, "1\u202f000\u2009e\u0301"]
    assert compiled([*forms, *LIGATURES]).exists()


def test_each_character_is_printed_by_itself(compiled):
    forms = ['"', '"a"', "<<", ">>", "#%&", "[1]", *LIGATURES]
    # Without -layout, a hyphen at the end of a line would be dropped.
    text = output_of("pdftotext", "-layout", "-enc", "UTF-8", compiled(forms), "-").stdout
    pages = text.split("\f")
    for form, page in zip(forms, pages[:-1], strict=True):
        printed = "".join(page.split())
        # The form stands four times, beside `w` and `X`.
        assert len(printed) == 4 * len(form) + 2, form
        if form in ('"', "--", "---"):
            assert printed.count(form[0]) == 4 * len(form)
