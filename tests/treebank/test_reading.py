import gzip
import unicodedata

import pytest
from support import AWKWARD, ENGLISH, EXAMPLES, GAELIC, conllu, ids

import arcwise
from arcwise.treebank.formats import compression

CLEAN = ENGLISH.read_bytes() + GAELIC.read_bytes()
PROBE = "x:* & (misc.SpaceAfter=No | form=bàta | <E:child> | sent.genre=talk | multiword)"
ROW = "1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n"


def answers(*paths, lines=False):
    frame = arcwise.load(*paths).query(PROBE).to_frame("misc,sent.text,doc.id,head.lemma")
    return frame.drop("file", *[] if lines else ["line"]).rows()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('form="\\""', [1]),
        ('form="#"', [4]),
        ("form=_ & lemma=_", [6]),
        ('form="New York"', [8]),
        ("Case=Acc & Case=Nom & Number[psor]=Plur & Number=Sing", [3]),
        ("Case!=Acc", []),
        ('misc.checked=* & misc.Gloss="a=b" & misc.Alt=x & misc.Alt=y', [2]),
        ('misc.Gloss="," & misc.Empty=*', [3]),
        ('root & sent.note=first & sent.note="second = really" & sent.newdoc=*', [2]),
        ("<E:obl:в_течение:gen>", [2]),
        ("<E:obl:*>", [2]),
        ('multiword & token.Typo=Yes & token.misc.CorrectForm="don\'t"', [3, 4]),
        ("<E:head> empty", [1, 5]),
        ("<E:nsubj> (empty & form=you)", [5]),
        ('form="one\u2028two" & lemma=null & xpos=NA & sent.id=3', [1]),
        ("form=NaN & lemma=007", [2]),
    ],
)
def test_awkward_file(formula, expected):
    assert ids(arcwise.load(AWKWARD), formula) == expected


def test_empty_nodes_match_on_request_in_order():
    bank = arcwise.load(AWKWARD)
    assert ids(bank, "lemma=want") == []
    assert ids(bank, "sent.id=awkward-2", empty_nodes=True) == ["0.1", 1, 2, 3, "3.1", 4, 5]


def test_tenth_empty_node_follows_the_ninth():
    empties = "".join(f"1.{n}\te{n}\t_\t_\t_\t_\t_\t_\t1:dep\t_\n" for n in range(1, 12))
    text = ROW + empties + "2\tb\tb\tX\t_\t_\t1\tdep\t1.10:dep\t_\n"
    assert ids(text, "<E:head> (form=e10 & id > 1.9 & id < 2)") == [2]


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"# newdoc", b"\xef\xbb\xbf# newdoc"),
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(),
        lambda data: b"\n\n" + data.replace(b"\n\n", b"\n \n\t\n\n"),
        lambda data: data.replace(b"\n", b"  \n"),
        lambda data: data.replace(b"\tVERB\t", b"\t VERB \t"),
        lambda data: data.replace(b"\n1\t", b"\n\n1\t").replace(
            b"\tMorag's\t_\t_\t_\t_\t_\t_\t_\t_\n", b"\tMorag's" + b"\t_" * 8
        ),
        lambda data: data + b"# the end\n",
        lambda data: data.replace(b"# genre = ", "#\xa0genre\xa0=\xa0".encode()),
        lambda data: unicodedata.normalize("NFD", data.decode()).encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, small_shards, saved):
    (tmp_path / "clean.conllu").write_bytes(CLEAN)
    (tmp_path / "saved.conllu").write_bytes(saved(CLEAN))
    assert answers(tmp_path / "saved.conllu") == answers(tmp_path / "clean.conllu")


@pytest.mark.parametrize("suffix", ["", ".gz", ".xz", ".bz2", ".zst"])
def test_shards_and_compression_change_nothing(tmp_path, request, suffix):
    data = CLEAN.replace(b"# sent_id", b"# id")
    (tmp_path / "whole.conllu").write_bytes(data)
    expected = answers(tmp_path / "whole.conllu", lines=True)
    request.getfixturevalue("small_shards")
    codec = compression(f"t{suffix}")
    path = tmp_path / f"cut.conllu{suffix}"
    path.write_bytes(codec.compress(data) if codec else data)
    assert len(arcwise.load(path).project.corpus.shards) > 5
    assert answers(path, lines=True) == expected


def test_folder_gives_each_treebank_file_once(tmp_path):
    for name in [
        "a.conllu",
        "sub/b.conllu",
        ".git/c.conllu",
        "not-to-release/d.conllu",
        "README.md",
    ]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"# sent_id = {name}\n{ROW}\n# k = v".rstrip())
    (tmp_path / "sub" / "up").symlink_to(tmp_path)
    bank = arcwise.load(tmp_path, tmp_path / "a.conllu")
    assert [(m.sent_id, m.line, m.word["sent.k"]) for m in bank.query("*")] == [
        ("a.conllu", 2, None),
        ("sub/b.conllu", 2, None),
    ]


def test_plus_columns_in_any_order():
    text = (
        "# global.columns = FORM ID HEAD MY:ROLE\n# source_sent_id = s 1\nb\t1\t2\tA0\nc\t2\t0\t_\n"
    )
    bank = arcwise.Treebank.from_text(text)
    assert ids(bank, 'my_role=A0 & MY:ROLE=A0 & head.form=c & !upos=* & sent.id="s 1"') == [1]


def test_cupt_and_conllx_by_name(tmp_path):
    (tmp_path / "a.cupt").write_text(
        ROW.replace("\n", "\t2;1:VID\n\n") + ROW.replace("\n", "\t*\n")
    )
    (tmp_path / "b.conll").write_text("1\ta\ta\tN\tNN\tsg|gen=m\t0\tROOT\t0\tROOT\n")
    bank = arcwise.load(tmp_path)
    assert [m.file[-4:] for m in bank.query("parseme_mwe=1:VID")] == ["cupt"]
    assert len(bank.query("parseme_mwe=*")) == 1
    assert ids(bank, "feats.sg=* & feats.gen=m & pdeprel=ROOT & !misc=*") == [1]


@pytest.mark.parametrize(
    ("bad", "line", "cause"),
    [
        (ROW.replace("\t", " "), 1, "spaces where tabs belong"),
        (ROW.replace("\t_\n", "\n"), 1, "found 9"),
        (ROW.replace("\n", "\t\n"), 1, "ends in a tab"),
        (ROW.replace("\tX\t", "\t\t"), 1, "UPOS is empty"),
        (ROW.replace("1\t", "x\t"), 1, "not with 'x'"),
        (ROW.replace("1\t", "01\t"), 1, "ID '01'"),
        (ROW + ROW, 2, "blank line missing"),
        (ROW + "# sent_id = 2\n" + ROW, 2, "comment inside a sentence"),
        (" # indented\n" + ROW, 1, "first character"),
        (ROW.replace("\t0\t", "\t2\t"), 1, "HEAD 2 is not in the sentence"),
        (ROW.replace("\t0\t", "\t-1\t"), 1, "not a word's number"),
        (ROW.replace("root\t_", "root\t3:obj"), 1, "not in the sentence"),
        (ROW.replace("root\t_", "root\t1.1:obj"), 1, "not in the sentence"),
        (ROW.replace("root\t_", "root\t0"), 1, "--from conllx"),
        (ROW + ROW.replace("1\t", "1.2\t"), 2, "empty node 1.2"),
        (ROW.replace("1\t", "1-2\t") + ROW, 1, "past the last word"),
        (ROW.replace("1\t", "0.1\t"), 1, "no words"),
        (ROW.replace("a", "\udce9"), 1, "not UTF-8"),
        (ROW.replace("X", "\0"), 1, "NUL"),
        ("# global.columns = FORM ID\n" + ROW, 1, "global.columns differs"),
        (ROW.replace("a", "a" * 600_000), 1, "limit of 1,048,576 bytes"),
    ],
    ids=lambda value: str(value)[:20].encode(errors="replace").decode().replace("\0", ""),
)
def test_malformed_lines(cli, tmp_path, small_shards, bad, line, cause):
    before = CLEAN.count(b"\n")
    (tmp_path / "t.conllu").write_bytes(
        CLEAN + bad.encode(errors="surrogateescape") + b"\n" + CLEAN
    )
    status, out, err = cli("query", "--count", "root", "t.conllu")
    assert (status, out) == (2, "")
    assert f"t.conllu:{before + line}: " in err
    assert cause in err
    skipping = cli("query", "--count", "root", "t.conllu", "--skip-bad")
    assert skipping == (0, f"{2 * len(arcwise.load(EXAMPLES))}\n", "skipped 1 malformed sentence\n")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("t.conllu", CLEAN.decode().encode("utf-16"), "t.conllu:1: not UTF-8"),
        ("t.conllu", CLEAN.replace(b"\n", b"\r"), "t.conllu:1: lines end in a bare carriage"),
        ("t.conllu.gz", gzip.compress(CLEAN)[:-20], "t.conllu.gz: cannot be read"),
        ("t.conllu.xz", CLEAN, "t.conllu.xz: cannot be read"),
        ("t.conll", CLEAN, "--from conllu"),
        ("t.conllu", conllu("a/X/0/root " * 20_001).encode(), "limit of 20,000 words"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files(cli, tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    status, _, err = cli("query", "*", name)
    assert status == 2
    assert cause in err


def test_missing_and_empty_inputs(cli, tmp_path):
    assert cli("query", "*", "absent") == (2, "", "error: absent: no such file or folder\n")
    assert "no treebank files" in cli("query", "*", ".").err
    (tmp_path / "t.conllu").touch()
    assert cli("query", "--count", "nonprojective | <child+> x:* & id < x.id", ".") == (
        0,
        "0\n",
        "",
    )
