"""The fuzzer's seeds, and what it has found."""

import fuzz
import pytest

import arcwise

pytestmark = pytest.mark.filterwarnings("ignore::arcwise.ArcwiseWarning")


def test_the_reader_gives_back_its_seeds():
    for data in fuzz.seeds(fuzz.reader):
        fuzz.reader(data.ljust(-(-len(data) // 8) * 8))  # a length that has it checked
        fuzz.reader(data)


@pytest.mark.parametrize("path", ["self" + "+" * 16, "(" * 9 + "child" + ";next)+" * 9])
def test_nested_closures_are_refused(path):
    with pytest.raises(arcwise.FormulaError, match="more steps than the limit"):
        fuzz.fixtures()[0].query(f"<{path}, obj>")


def test_paths_that_double_are_refused():
    doubling = "".join(f"path p{n + 1} = p{n} ; p{n}\n" for n in range(60))
    with pytest.raises(arcwise.FormulaError, match="more steps than the limit"):
        arcwise.Rules.parse(f"path p0 = child\n{doubling}")
