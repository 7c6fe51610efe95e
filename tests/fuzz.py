"""Coverage-guided fuzzing, under which only arcwise's own errors may come out.

    pip install atheris
    python tests/fuzz.py reader -max_total_time=180
    python tests/fuzz.py grammar -max_total_time=180

What it finds goes into `test_fuzzed.py`.
"""

import sys
import tempfile
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
AWKWARD = ROOT / "tests" / "data" / "awkward.conllu"
PROBE = (
    "x:* & (<E:child+> | nonprojective | gap_degree > 0 | "
    "Case=* | misc.A=* | sent.id=1 | multiword)"
)
EDITS = """repair a "a" when x: id=2 & !X & <head> do promote x, set x.upos = X, set sent.k = v
repair b "b" when x: SYM do delete x"""


@cache
def fixtures():
    import arcwise

    return arcwise.load(AWKWARD), arcwise.Rules("ud"), arcwise.Rules.parse(EDITS)


def reader(data):
    import arcwise
    from arcwise.treebank.reading.sources import TextSource
    from arcwise.treebank.running.corpus import FileCorpus

    _, checks, edits = fixtures()
    with suppress(arcwise.ArcwiseError):
        is_checked = len(data) % 8 == 0
        corpus = FileCorpus([TextSource(data)]).lenient(keeps_blemished=is_checked)
        bank = arcwise.Treebank(arcwise.workflows.load(arcwise.Project(corpus)).value)
        assert bank.to_conllu().encode(errors="surrogateescape") == data
        if is_checked:
            bank.check(checks)
            return
        matches = bank.query(PROBE, empty_nodes=True)
        matches.concordance("doc.id")
        [match.draw("svg", enhanced=True) for match in matches.sample(1, 0)]
        bank.repair(edits)


def grammar(data):
    import arcwise

    bank, text = fixtures()[0], data.decode(errors="replace")
    # Neither may lead the fuzzer to read other files.
    if "file" in text or "use" in text or "lookup" in text:
        return
    for attempt in (
        lambda: bank.query(text).concordance(),
        lambda: bank.query("x:*").to_frame(text),
        lambda: repr(bank.explain(text, "awkward-2:1")),
        lambda: bank.check(arcwise.Rules.parse(text)),
        lambda: bank.repair(arcwise.Rules.parse(text)),
    ):
        try:
            attempt()
        except arcwise.ArcwiseError as error:
            str(error)


def seeds(target):
    if target is reader:
        plus = b"# global.columns = ID FORM HEAD PARSEME:MWE\n1\ta\t0\t1:VID\n"
        return [*AWKWARD.read_bytes().split(b"\n\n"), plus]
    counts = (ROOT / "tests" / "data" / "counts.tsv").read_bytes().splitlines()[1:]
    rules = (ROOT / "examples" / "house.rules").read_bytes().split(b"\n\n")
    return [
        *(line.split(b"\t")[3] for line in counts),
        *rules,
        EDITS.encode(),
        b"lemma,form~/(.).*/,words(child)",
    ]


if __name__ == "__main__":
    import atheris

    warnings.simplefilter("ignore")
    with atheris.instrument_imports(include=["arcwise"]):
        fixtures()[0].check("tree")
    target = {"reader": reader, "grammar": grammar}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(seeds(target)):
            Path(folder, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], folder, *sys.argv[2:]], target)
        atheris.Fuzz()
