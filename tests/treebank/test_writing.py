"""What a file keeps when it is replaced, and the names that a treebank may be written under."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from support import ENGLISH, conllu

import arcwise
from arcwise import workflows
from arcwise.treebank.writing.gate import FileGate

GLOSS = arcwise.Rules.parse('repair gloss "Gloss" when VERB do set misc.Gloss = x')


def replace(path, content=b"new"):
    with FileGate().writing(str(path)) as stream:
        stream.write(content)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "file"
    path.write_text("the old contents")
    return path


def test_hard_links_stay_one_file(file, tmp_path):
    os.link(file, tmp_path / "other")
    replace(file)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "file": "new",
        "other": "new",
    }


def test_extended_attributes_stay(file):
    try:
        os.setxattr(file, "user.release", b"2.16")
    except (AttributeError, OSError):
        pytest.skip("this file system has none")
    replace(file)
    assert (file.read_text(), os.getxattr(file, "user.release")) == ("new", b"2.16")


def test_a_draft_is_private(file, tmp_path):
    file.chmod(0o640)
    with FileGate().writing(str(file)):
        (draft,) = tmp_path.glob(".*")
        assert draft.stat().st_mode & 0o777 == 0o600
    assert file.stat().st_mode & 0o777 == 0o640


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as two other users")
def test_an_edit_by_a_member_of_the_group_keeps_owner_and_group():
    owner, member, group = 5001, 5002, 6000
    groups = os.getgroups()
    # The folders of pytest are closed to other users.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        file = Path(folder, "file")
        file.write_text("the old contents")
        os.chown(file, owner, group)
        file.chmod(0o660)
        os.setgroups([group])
        os.setegid(member)
        os.seteuid(member)
        try:
            replace(file)
        finally:
            os.seteuid(0)
            os.setegid(0)
            os.setgroups(groups)
        status = file.stat()
        assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (owner, group, 0o660)
        assert (file.read_text(), os.listdir(folder)) == ("new", ["file"])


def test_a_failure_within_a_linked_file_leaves_the_draft(file, tmp_path, monkeypatch):
    def full_disk(source, target):
        raise OSError(28, "No space left on device")

    os.link(file, tmp_path / "other")
    monkeypatch.setattr(shutil, "copyfileobj", full_disk)
    with pytest.raises(arcwise.ArcwiseError, match="its new contents are in") as caught:
        replace(file)
    assert Path(str(caught.value).rpartition(" are in ")[2]).read_text() == "new"


def test_an_interruption_does_not_leave_a_linked_file_half_written(file, tmp_path, monkeypatch):
    def interrupted(source, target):
        monkeypatch.undo()
        target.write(source.read(1))
        raise KeyboardInterrupt

    os.link(file, tmp_path / "other")
    monkeypatch.setattr(shutil, "copyfileobj", interrupted)
    with pytest.raises(KeyboardInterrupt):
        replace(file)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new", "new"]


def test_what_was_appended_meanwhile_is_not_lost(tmp_path):
    file = Path(shutil.copy(ENGLISH, tmp_path))
    project = arcwise.Project.open(file, rules=GLOSS)
    bank = arcwise.load(file)
    repaired = b"".join(workflows.repair(project).value.chunks())
    file.write_text(longer := file.read_text() + conllu("Go/VERB/0/root"))
    with pytest.raises(arcwise.ArcwiseError, match="has changed on disk"):
        bank.write(file)
    with (
        pytest.raises(arcwise.ArcwiseError, match="has changed on disk"),
        project.writing(file, is_rewrite=True) as stream,
    ):
        stream.write(repaired)
    assert file.read_text() == longer


def test_a_treebank_may_replace_its_file_again_and_again(tmp_path):
    file = Path(shutil.copy(ENGLISH, tmp_path))
    bank = arcwise.load(file)
    bank.repair(GLOSS).write(file)
    assert "Gloss=x" in file.read_text()
    bank.write(file)
    assert file.read_text() == ENGLISH.read_text()


@pytest.mark.parametrize("name", ["r.cupt", "r.conll", "r.conllx.gz"])
def test_a_name_must_not_promise_another_format(cli, name):
    status, _, err = cli("repair", ENGLISH, "--rules", "tidy", "-o", name)
    assert (status, "convert" in err) == (2, True)
    assert cli("combine", ENGLISH, ENGLISH, "-o", name).status == 2
    assert cli("shell", ENGLISH, stdin=f".write {name}".encode()).status == 2
    with pytest.raises(arcwise.ArcwiseError, match="other columns"):
        arcwise.load(ENGLISH).write(name)
    assert not os.listdir()


@pytest.mark.parametrize(
    ("source", "line", "target", "status"),
    [
        ("a.conll", "1\tGo\tgo\tV\tV\t_\t0\tROOT\t_\t_\r\n", "r.conllu", 0),
        ("a.conll", "1\tGo\tgo\tV\tV\t_\t0\tROOT\t0\tROOT\n", "r.conllu", 2),
        ("a.conll", "1\tGo\tgo\tV\tV\t_\t0\tROOT\t0\tROOT\n", "r.conllx", 0),
        ("a.cupt", "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\t*\n", "r.conllu", 2),
        ("a.conllup", "# global.columns = ID FORM HEAD DEPREL\n1\tGo\t0\troot\n", "r.conllu", 0),
    ],
)
def test_whatever_is_written_can_be_read(cli, source, line, target, status):
    Path(source).write_bytes(line.encode())
    Path("k.rules").write_text('repair r "r" when root do set deprel = top')
    assert cli("repair", source, "--rules", "k.rules", "-o", target).status == status
    assert cli("query", "--count", "deprel=top", target).out == ("" if status else "1\n")


def test_conllx_takes_no_other_formats_name(cli):
    drop = "comments,ranges,empty-nodes,deps,misc"
    assert cli("convert", ENGLISH, "--to", "conllx", "--drop", drop, "-o", "r.cupt").status == 2
    assert cli("convert", ENGLISH, "--to", "conllx", "--drop", drop, "-o", "r.conll").status == 0
