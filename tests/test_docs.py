"""The docs' examples: `console` blocks, `pycon` blocks, and formulas in `Example` columns."""

import doctest
import re
import shutil
import subprocess

import pytest
from support import ROOT

import arcwise
from arcwise.logic.language.packs import pack_names

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def with_blocks(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for bash")
@with_blocks("console")
def test_commands(page, beside_examples):
    for block in blocks(page, "console"):
        for command, expected in re.findall(
            r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M
        ):
            done = subprocess.run(["bash", "-c", f"exec 2>&1; {command}"], capture_output=True)
            out = done.stdout.decode()
            assert doctest.OutputChecker().check_output(expected, out, FLAGS), f"{command}\n{out}"


@with_blocks("pycon")
def test_python(page, beside_examples):
    text = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
    assert not doctest.DocTestRunner(optionflags=FLAGS).run(test).failed


def example_formulas():
    for page in PAGES:
        column = None
        for line in page.read_text(encoding="utf-8").splitlines():
            cells = [cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line)]
            if not line.startswith("|"):
                column = None
            elif "Example" in cells:
                column = cells.index("Example")
            elif column:
                yield from re.findall(r"`([^`]+)`", cells[column])


def test_example_formulas_find_something(beside_examples):
    bank, formulas = arcwise.load("examples"), list(example_formulas())
    assert len(formulas) > 50
    assert [formula for formula in formulas if not bank.query(formula)] == []


@each_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@with_blocks("rules")
def test_rule_blocks_are_valid(page):
    for block in blocks(page, "rules"):
        rules = arcwise.Rules.parse(block)
        assert rules.by_name or rules.defined


@pytest.mark.parametrize("pack", pack_names())
def test_pack_pages_are_current(cli, pack):
    page = (ROOT / "docs" / "packs" / f"{pack}.md").read_text(encoding="utf-8")
    assert cli("rules", "--rules", pack, "--format", "markdown").out == page
