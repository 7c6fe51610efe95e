"""Every sentence of every file is read, or else the command says that it was not."""

import shutil
from pathlib import Path

import pytest
from support import ENGLISH, conllu

import arcwise
from arcwise.treebank.formats import compression

SENTENCE = conllu("Go/VERB/0/root").encode()


def test_a_treebank_may_share_its_name_with_a_rule_file(cli):
    Path("dev.rules").write_text("let verbal = VERB\n")
    Path("dev.conllu").write_bytes(b"# changes = fixed in 2021\n" + SENTENCE * 2)
    Path("k.rules").write_text('check no-verb "A verb" never VERB\n')
    Path("k.conllu").write_bytes(b"# fails = no-verb\n" + SENTENCE)
    assert cli("query", "--count", "VERB", ".").out == "2\n"


@pytest.mark.parametrize(
    ("name", "padding"),
    [("a.conllu.xz", 0), ("a.conllu.xz", 4), ("a.conllu.xz", 1 << 17), ("a.conllu.gz", 4)]
    + [(name, 0) for name in ("a.conllu.bz2", "a.conllu.gz", "a.conllu.zst")],
)
def test_every_stream_of_a_compressed_file_is_read(cli, name, padding):
    stream = compression(name).compress(SENTENCE * 3000) + bytes(padding)
    Path(name).write_bytes(stream * 3)
    assert cli("query", "--count", "VERB", name).out == "9000\n"


@pytest.mark.parametrize("ending", ["xz", "bz2", "gz", "zst"])
@pytest.mark.parametrize("damage", [lambda data: b"??" + data[2:], lambda data: data[:-9]])
def test_a_damaged_later_stream_is_an_error(cli, ending, damage):
    file = Path(f"a.conllu.{ending}")
    stream = compression(file.name).compress(SENTENCE)
    file.write_bytes(data := stream + damage(stream))
    Path("k.rules").write_text('repair r "r" when VERB do set Foo = Bar')
    status, _, err = cli("repair", file, "--rules", "k.rules", "--in-place")
    assert (status, file.read_bytes()) == (2, data)
    assert f"{file}: cannot be read" in err


@pytest.mark.parametrize("command", ["query --count VERB", "stats", "convert", "repair -r tidy"])
def test_skipping_everything_is_a_failure(cli, command):
    status, _, err = cli(*command.split(), "--skip-bad", stdin=SENTENCE.replace(b"\t", b" ") * 2)
    assert status == 2
    assert "skipped 2 malformed sentences, and no other is left" in err


@pytest.mark.parametrize(
    "comment", ["# sent_id dev-s7", "#sent_id: dev-s7\r", "# sent_id\tdev-s7 "]
)
def test_an_id_needs_no_equals_sign(cli, comment):
    text = SENTENCE + comment.encode() + b"\n" + SENTENCE
    out = cli("query", "VERB", "--format", "csv", stdin=text).out
    assert [row.split(",")[2] for row in out.splitlines()] == ["sent_id", "1", "dev-s7"]
    assert (
        arcwise.Treebank.from_text(text.decode())[1].to_tokenlist().metadata["sent_id"] == "dev-s7"
    )
    # The validator does not take it for one, so neither does a check.
    assert cli("check", "--format", "concise", stdin=text).out.count("missing-sent-id") == 2

    Path("k.rules").write_text('repair r "r" when sent.id="dev-s7" do set sent.id = sent.id')
    mended = cli("repair", "--rules", "k.rules", stdin=text).out
    assert [line for line in mended.splitlines() if "sent_id" in line] == ["# sent_id = dev-s7"]


class TestScripts:
    @pytest.fixture
    def script(self, cli):
        shutil.copy(ENGLISH, "t.conllu")
        return lambda *lines: cli("shell", "t.conllu", stdin="\n".join(lines).encode())

    @pytest.mark.parametrize("failing", [".load absent.conllu", "VREB", 'repair r "r" when'])
    @pytest.mark.parametrize("writing", [".write", ".write! u.conllu", ".export u.csv", ".save u"])
    def test_nothing_is_written_after_a_failure(self, script, tmp_path, failing, writing):
        edit = 'repair gloss "Gloss" when VERB do set misc.Gloss = x'
        status, _, err = script("VERB", "", failing, edit, writing)
        assert status == 2
        assert "line 3 of the script failed, so nothing is written" in err
        assert [path.read_text() for path in tmp_path.iterdir()] == [ENGLISH.read_text()]

    def test_an_unfinished_line_does_not_swallow_the_next(self, script):
        status, out, _ = script("VERB &", "lemma=be")
        assert (status, "3 matches" in out) == (2, True)

    def test_a_line_that_can_start_nothing_continues(self, script):
        status, _, err = script("assuming VERB {", '  check be "Be" never lemma=be', "}")
        assert (status, err) == (0, "")

    def test_a_name_with_a_space_is_not_cut(self, script, tmp_path):
        assert script(".write my fixed.conllu").status == 2
        assert script('.write "my fixed.conllu"').status == 0
        assert sorted(path.name for path in tmp_path.iterdir()) == ["my fixed.conllu", "t.conllu"]

    def test_saving_moves_only_the_names_of_files(self, script):
        Path("t.tsv").write_text("VERB/VBD\tpast\n")
        Path("rules").mkdir()
        edit = 'repair r "r" when x: VERB do set misc.K = lookup(x.upos + "/" + x.xpos, "t.tsv")'
        assert script(edit, ".save rules/k.rules").status == 0
        assert Path("rules/k.rules").read_text().strip() == edit.replace("t.tsv", "../t.tsv")
