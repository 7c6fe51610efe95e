"""`arcwise convert` between column formats, and from Brown format."""

import gzip
import subprocess
import sys
import unicodedata

import pytest
from support import AWKWARD, ENGLISH, GAELIC, conllu

import arcwise
from arcwise import convert
from arcwise.logic.language.packs import table_file
from arcwise.treebank.reading.tagset import read_tagset
from arcwise.treebank.running.workers import Processes

PLAIN = conllu("Dogs/NOUN/2/nsubj bark/VERB/0/root", "Go/VERB/0/root")
RICH = (
    "# sent_id = 1\n"
    "1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\ta\ta\tX\t_\t_\t0\troot\t0:root\tGloss=A\n"
    "1.1\te\te\tX\t_\t_\t_\t_\t1:dep\t_\n"
    "2\tb\tb\tX\t_\t_\t1\tdep\t1.1:dep\t_\n\n"
)
ALL = "comments,ranges,empty-nodes,deps,misc"
CUPT_HEADING = (
    "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
)
TAGGED = (
    "“/Fq Carson/Uq a/Q-r tha/V-p an/Tdsm t-/Uo aran/Ncsmn\n"
    "ann_an/Sp Inbhir_Nis/Nt ?/Fg ”/Fz ars'/V-s esan/Pp3sm-e ./Fe\n"
    "Chan/Qn eil/V-p--d fhiosam/Ncsmn+Pr1s ./Fe A/Sp -/Fb rèir/Nf Chaluim/Nn-mg ,/Fi\n"
    "tha/v-p e/Pp3sm '/Sa fàs/Nv\n"
    "[1]/Xsc seadh/I\n"
)
ARCOSG = ("--tags", "arcosg", "--rules", "arcosg")


def texts(out):
    return [line[9:] for line in out.split("\n") if line.startswith("# text = ")]


@pytest.mark.parametrize("file", [ENGLISH, GAELIC, AWKWARD], ids=lambda file: file.stem)
@pytest.mark.parametrize(
    "way",
    [("--to", "cupt"), ("--columns", "misc,deps,deprel,head,feats,xpos,upos,lemma,form,id,my:own")],
)
def test_there_and_back(cli, small_shards, file, way):
    there = cli("convert", file, *way).out
    assert there.count("global.columns") == 1
    assert cli("convert", stdin=there.encode()).out == file.read_bytes().decode()


def test_the_output_name_gives_the_format(cli, tmp_path):
    for name in ("a.cupt.gz", "a.conll", "a.conllup"):
        assert cli("convert", "-o", name, stdin=PLAIN.encode()).status == 0
        assert cli("convert", name).out == PLAIN
    cupt = gzip.decompress((tmp_path / "a.cupt.gz").read_bytes()).decode()
    assert cupt == CUPT_HEADING + PLAIN.replace("_\n", "_\t_\n")
    assert (tmp_path / "a.conll").read_text() == PLAIN
    assert (tmp_path / "a.conllup").read_text().startswith("# global.columns = ID FORM")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (RICH, "--to conllx", f"DEPS, MISC; to allow it, add --drop {ALL}"),
        (RICH, "--to conllx --drop comments,ranges,empty-nodes,deps", ":3: this would lose MISC"),
        (RICH, "--columns form,upos --drop lemma,head,deprel,deps,misc", "ranges, empty-nodes;"),
        (RICH, "--drop empty-nodes", ":5: DEPS refers to an empty node"),
        (CUPT_HEADING + PLAIN.replace("_\n", "_\t*\n"), "", ":2: this would lose PARSEME:MWE"),
        (PLAIN.replace("_\t_\n", "0\troot\n"), "--from conllx", "lose PHEAD, PDEPREL"),
        (conllu("#x/X/0/root"), "--columns form,id,lemma,upos,head,deprel", "FORM starts with #"),
        (PLAIN, "--drop lema", "did you mean lemma?"),
        (PLAIN, "--drop id", "id cannot be dropped"),
        (PLAIN, "--columns id,from", "did you mean form?"),
        (PLAIN, "--columns id,ID", "each once"),
        (PLAIN, "--to cupt --columns id,form", "only conllup"),
        (PLAIN, "--rules ud", "there is no repair"),
        (PLAIN, "--from conllu --tags arcosg", "for Brown-format text"),
        (PLAIN, "--tags arcos", "did you mean arcosg?"),
        ("a/Sp\nb/Sp c\n", "--tags arcosg", "<stdin>:2: expected word/TAG, not 'c'"),
        ("a/Sp\n\nb/\n", "--from brown", "<stdin>:3: expected word/TAG"),
        ("a/Sp\nb/Zz\n", "--tags arcosg", "<stdin>:2: the tag Zz is not in the table arcosg"),
        ("a/Sp\n\udce9/Sp\n", "--tags arcosg", "<stdin>:2: not UTF-8"),
    ],
)
def test_refusals_keep_the_old_output(cli, tmp_path, text, options, message):
    (tmp_path / "out").write_text("old")
    data = text.encode(errors="surrogateescape")
    status, _, err = cli("convert", "-o", "out", *options.split(), stdin=data)
    assert status == 2
    assert message in err
    assert (tmp_path / "out").read_text() == "old"


def test_dropping_when_asked(cli):
    bare = conllu("a/X/0/root b/X/1/dep")
    assert cli("convert", "--to", "conllx", "--drop", ALL, stdin=RICH.encode()).out == bare
    assert cli("convert", "--drop", ALL, stdin=RICH.encode()).out == bare


def test_ids_are_made_where_there_are_none(cli):
    out = cli("convert", stdin=b"# global.columns = FORM UPOS\na\tX\nb\tX\n\nc\tX\n").out
    assert [line[:3] for line in out.split("\n")] == ["1\ta", "2\tb", "", "1\tc", "", ""]


def test_files_of_several_formats_join(cli, tmp_path):
    (tmp_path / "a.conll").write_text(PLAIN.rstrip())
    (tmp_path / "b.cupt").write_text(CUPT_HEADING + PLAIN.replace("_\n", "_\t_\n") + "# the end\n")
    (tmp_path / "c.conllu").write_text("")
    assert cli("convert", ".").out == PLAIN * 2 + "# the end\n"
    assert "one of the inputs" in cli("convert", "a.conll", "-o", "a.conll").err


def test_malformed_sentences_can_be_skipped(cli):
    text = "# bad\n1\tshort\n\n" + PLAIN
    assert cli("convert", stdin=text.encode()).status == 2
    assert cli("convert", "--skip-bad", stdin=text.encode())[1:] == (
        PLAIN,
        "skipped 1 malformed sentence\n",
    )


def test_arcosg_is_retokenised(cli):
    out = cli("convert", *ARCOSG, stdin=TAGGED.encode()).out
    assert texts(out) == [
        "“Carson a tha an t-aran ann an Inbhir Nis?” ars' esan.",
        "Chan eil fhiosam.",
        "A-rèir Chaluim, tha e 'fàs",
        "[1] seadh",
    ]
    assert [line.split("\t")[:5] for line in out.split("\n\n")[1].split("\n")[4:7]] == [
        ["3-4", "fhiosam", "_", "_", "_"],
        ["3", "fhios", "_", "NOUN", "Ncsmn"],
        ["4", "agam", "_", "ADP", "Pr1s"],
    ]
    found = {finding.rule for finding in arcwise.Treebank.from_text(out).check("ud")}
    assert found <= {"invalid-head", "unknown-head"}


@pytest.mark.parametrize(("text", "options"), [(TAGGED, ARCOSG), (RICH, ("--to", "cupt"))])
def test_files_as_people_save_them(cli, text, options):
    saved = "\ufeff" + unicodedata.normalize("NFD", text).rstrip().replace("\n", " \r\n")
    clean = cli("convert", *options, stdin=text.encode())
    assert clean.status == 0
    assert cli("convert", *options, stdin=saved.encode()) == clean


def test_brown_text_is_the_same_in_small_shards(cli, tmp_path, monkeypatch, request):
    (tmp_path / "a b.txt").write_text(TAGGED * 8, encoding="utf-8")
    whole = cli("convert", ".", *ARCOSG).out
    assert whole.startswith("# newdoc id = a_b\n# sent_id = a_b_001\n")
    request.getfixturevalue("small_shards")
    monkeypatch.setattr("arcwise.treebank.reading.brown.SHARD_BYTES", 3000)
    assert cli("convert", ".", *ARCOSG).out == whole


@pytest.mark.skipif(not Processes.available, reason="workers are threads here")
def test_forked_workers_give_the_same(tmp_path):
    (tmp_path / "a.txt").write_text(TAGGED * 8, encoding="utf-8")
    convert(tmp_path / "a.txt", tmp_path / "threads", tags="arcosg", rules="arcosg")
    script = (
        "from arcwise.treebank.reading import brown; from arcwise.shell.main import run;"
        "from arcwise.treebank.running import corpus;"
        "brown.SHARD_BYTES = corpus.SHARD_BYTES = 3000; run()"
    )
    command = [sys.executable, "-c", script, "convert", "a.txt", "-j2", *ARCOSG]
    forked = subprocess.run(command, capture_output=True, check=True, cwd=tmp_path)
    assert forked.stdout == (tmp_path / "threads").read_bytes()


def test_a_table_of_ones_own(cli, tmp_path):
    (tmp_path / "my.tsv").write_text("nn*\tNOUN\nnnp\tPROPN\n*\tX\n")
    out = cli("convert", "--tags", "my.tsv", stdin=b"1/2/cd cups/NNS ./.\nJo/nnp\n").out
    assert texts(out) == ["1/2 cups .", "Jo"]
    words = [line.split("\t") for line in out.split("\n") if "\t" in line]
    assert [word[3] for word in words] == ["X", "NOUN", "X", "PROPN"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("nn NOUN\n", "my.tsv:1: expected a key, a tab"),
        ("nn\tNOUNS\n", "did you mean NOUN?"),
        ("nn\tNOUN\tstop\n", "start, end or close"),
        ("nn\tNOUN\nnn\tX\n", "two rows that disagree"),
    ],
)
def test_faults_in_a_table(cli, tmp_path, table, message):
    (tmp_path / "my.tsv").write_text(table)
    assert message in cli("convert", "--tags", "my.tsv", stdin=b"a/nn\n").err


def test_from_python(tmp_path):
    source, output = tmp_path / "a.conllu", tmp_path / "a.conll"
    source.write_text(RICH)
    with pytest.raises(arcwise.ReadError, match="would lose"):
        convert(source, output)
    assert not output.exists()
    convert([source], output, drop=ALL)
    assert output.read_text() == conllu("a/X/0/root b/X/1/dep")
    with pytest.raises(arcwise.ArcwiseError, match="one of the inputs"):
        convert(source, source)
    rules = arcwise.Rules.parse('repair r "r" when root do skip "why not" if true')
    with pytest.warns(arcwise.ArcwiseWarning, match="r passed over 1 word: why not"):
        convert(source, tmp_path / "b.conllu", rules=rules)


def test_the_real_arcosg_files(cli, shared):
    folder = shared / "data" / "arcosg"
    bank = arcwise.Treebank.from_text(cli("convert", folder, *ARCOSG).out)
    assert {finding.rule for finding in bank.check("ud")} == {"invalid-head", "unknown-head"}
    assert not bank.check(arcwise.Rules("gaelic", "arcosg").only(["*-joined", "fused-item-left"]))
    items = (f.read_text("utf-8-sig").split() for f in sorted(folder.iterdir()))
    written = "".join(item.rpartition("/")[0] for file in items for item in file)
    assert "".join(texts(bank.to_conllu())).replace(" ", "") == written.replace("_", "")


def test_the_table_gives_the_upos_of_the_2019_treebank(shared):
    text = (shared / "data" / "ud" / "gd_arcosg-2019.conllu").read_text("utf-8")
    words = [cells for line in text.split("\n") if (cells := line.split("\t"))[0].isdigit()]
    meaning = read_tagset(table_file("arcosg")).meaning
    assert sum(meaning(word[4]).upos == word[3] for word in words) >= 0.99 * len(words) > 0
