import ntpath
import os
import sys
from types import SimpleNamespace

import pytest
from support import EXAMPLES, GAELIC

from arcwise.treebank import file_names
from arcwise.treebank.file_names import portable_path, shown_file_exists, shown_name

linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid such names")


@pytest.mark.parametrize(
    ("file", "expected"), [(r"C:\a\b\t.conllu", "b/t.conllu"), (r"D:\t.conllu", "D:/t.conllu")]
)
def test_paths_on_windows(monkeypatch, file, expected):
    monkeypatch.setattr(file_names, "os", SimpleNamespace(path=ntpath, sep="\\"))
    assert portable_path(file, r"C:\a") == expected


@linux
@pytest.mark.parametrize(
    ("file", "shown"),
    [("café", "café"), (os.fsdecode(b"caf\xe9"), r"caf\udce9"), ("a\nb", r"a\nb")],
)
def test_a_shown_name_leads_back_to_its_file(tmp_path, monkeypatch, file, shown):
    monkeypatch.chdir(tmp_path)
    assert shown_name(file) == shown
    assert not shown_file_exists(shown)
    (tmp_path / file).touch()
    assert shown_file_exists(shown)


@linux
def test_a_baseline_knows_a_file_with_a_line_feed_in_its_name(cli, tmp_path):
    (tmp_path / "a\nb.conllu").write_bytes(GAELIC.read_bytes())
    (tmp_path / "r.rules").write_text('check c "c" never root')
    check = ["check", "--rules", "r.rules"]
    assert cli(*check, "a\nb.conllu", "--update-baseline").status == 0
    assert cli(*check, EXAMPLES / "english.conllu", "--update-baseline").status == 0
    assert cli(*check, "a\nb.conllu").out.endswith("; 8 in the baseline\n")
