import errno
import gzip
import json
import os
import stat

import pytest
from support import AWKWARD, ENGLISH, EXAMPLES, conllu

import arcwise

RULES = 'repair r "r" when x: deprel=nsubj do set x.deprel = nsubj:x'
TEXT = conllu("I/PRON/2/nsubj ran/VERB/0/root", "Go/VERB/0/root").encode()
DONE = TEXT.replace(b"nsubj", b"nsubj:x")


@pytest.fixture
def repair(cli, tmp_path):
    def run(*arguments, rules=RULES, **more):
        (tmp_path / "r.rules").write_text(rules)
        return cli("repair", "--rules", "r.rules", *arguments, **more)

    return run


def test_as_a_filter(repair):
    assert repair(stdin=TEXT) == (
        0,
        DONE.decode(),
        "rule  changes\nr           1\nchanged 1 of 2 sentences\n",
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n").rstrip(),
        lambda data: b"\n \n" + data.replace(b"\n", b" \n") + b"\n\n# end",
        lambda data: data.replace(b"Tea", "Te\u0301a".encode()),
    ],
)
def test_untouched_bytes_stay(repair, small_shards, saved):
    data = saved(TEXT + AWKWARD.read_bytes())
    ran = repair(stdin=data, rules='repair r "r" when upos in {PRON, SYM} do set xpos = Q')
    expected = (
        data.replace(b"SYM\t_", b"SYM\tQ")
        .replace(b"PRON\t_\t_", b"PRON\tQ\t_")
        .replace(b"PRON\t_\tCase", b"PRON\tQ\tCase")
    )
    assert ran.out.encode() == expected


def test_new_lines_take_the_files_line_ends(repair):
    data = conllu("Go/VERB/0/root").strip().encode()
    rules = 'repair r "r" when x: VERB & !<next> do insert n after x, set sent.k = v'
    out = repair(stdin=b"# a\r\n" + data, rules=rules).out.encode()
    assert out == b"# a\r\n# k = v\r\n" + data + b"\r\n2\t_\t_\t_\t_\t_\t1\tdep\t_\t_"


def test_several_files_as_one_stream(repair, tmp_path):
    (tmp_path / "a.conllu").write_bytes(TEXT.rstrip())
    (tmp_path / "b.conllu").write_bytes(b"\xef\xbb\xbf" + TEXT)
    assert repair(".").out.encode() == DONE + DONE


def test_diff_and_log(repair, tmp_path):
    (tmp_path / "t.conllu").write_bytes(TEXT)
    assert repair("t.conllu", "--diff", "--log", "log.json").out.splitlines()[:5] == [
        "--- t.conllu",
        "+++ t.conllu",
        "@@ -1,2 +1,2 @@ 1: r (1)",
        "-" + TEXT.decode().splitlines()[0],
        "+" + DONE.decode().splitlines()[0],
    ]
    assert (tmp_path / "t.conllu").read_bytes() == TEXT
    (entry,) = json.loads((tmp_path / "log.json").read_text())
    assert entry["changes"] == [{"word": "1", "column": "deprel", "old": "nsubj", "new": "nsubj:x"}]


def test_in_place_keeps_mode_links_and_compression(repair, tmp_path, small_shards):
    real, link, packed, same = (
        tmp_path / name for name in ("real", "a.conllu", "b.conllu.gz", "c.conllu")
    )
    real.write_bytes(TEXT * 20)
    real.chmod(0o640)
    link.symlink_to(real)
    packed.write_bytes(gzip.compress(TEXT))
    same.write_bytes(DONE * 20)
    inode = same.stat().st_ino
    assert repair(".", "--in-place")[:2] == (0, "")
    assert (real.read_bytes(), link.is_symlink(), stat.S_IMODE(real.stat().st_mode)) == (
        DONE * 20,
        True,
        0o640,
    )
    assert (gzip.decompress(packed.read_bytes()), same.stat().st_ino) == (DONE, inode)
    assert len(list(tmp_path.iterdir())) == 5


def test_output_may_be_the_input(repair, tmp_path, small_shards):
    (tmp_path / "t.conllu").write_bytes(TEXT * 50)
    assert repair("t.conllu", "-o", "t.conllu").status == 0
    assert (tmp_path / "t.conllu").read_bytes() == DONE * 50
    assert repair("t.conllu", "--diff", "-o", "t.conllu").status == 2
    assert repair("t.conllu", "--log", "t.conllu").status == 2
    assert repair("t.conllu", "-o", "new", "--log", "new").status == 2
    assert repair("t.conllu", "-o", "r.rules").status == 2


def test_a_full_disk_changes_no_file(repair, tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / f"{name}.conllu").write_bytes(TEXT)
    calls = iter([None])

    def fsync(_):
        if next(calls, True):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    assert "b.conllu: cannot be written: No space" in repair(".", "--in-place").err
    assert sorted(path.read_bytes() for path in tmp_path.iterdir()) == [TEXT, TEXT, RULES.encode()]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ('repair flip "r" when x: deprel=nsubj do promote x', "flip never settles: it comes back"),
        (
            'repeat { repair a "a" when PRON do set upos = X '
            'repair b "b" when X do set upos = PRON }',
            "a and b never settle",
        ),
        (
            'repair more "r" when x: PRON do insert n after x',
            "more never settles: it is still changing",
        ),
        (
            'repair twice "r" when x: PRON do set x.lemma = x.lemma + x.lemma',
            "twice never settles: it keeps growing",
        ),
    ],
)
def test_rules_that_never_settle(repair, tmp_path, small_shards, rules, cause):
    (tmp_path / "a.conllu").write_text(conllu("Go/VERB/0/root") * 40)
    (tmp_path / "b.conllu").write_bytes(b"# sent_id = s\n" + TEXT)
    status, _, err = repair(
        ".", "--in-place", rules=f'repair first "f" when VERB do set xpos = V {rules}'
    )
    assert status == 2
    assert f"b.conllu:1: sentence s: {cause}" in err
    assert (tmp_path / "a.conllu").read_text() == conllu("Go/VERB/0/root") * 40


def test_passed_over_matches_are_reported(repair):
    err = repair(stdin=TEXT, rules='repair r "r" when x: root & <child> y:* do attach x to y').err
    assert "<stdin>:1: r passed over word 2: it would make a cycle" in err


def test_malformed_sentences_pass_through_on_request(repair):
    assert repair(stdin=b"bad\n\n" + TEXT).status == 2
    assert repair("--skip-bad", stdin=b"bad\n\n" + TEXT).out.encode() == b"bad\n\n" + DONE


def test_edited_sentences_keep_their_places(repair):
    rules = RULES + ' repair s "s" when deprel=nsubj:x do set misc.At = sent.id + doc.id'
    assert "At=3d" in repair(stdin=b"# newdoc id = d\n" + TEXT + TEXT, rules=rules).out


def test_gold_counts_fixed_and_broken(repair, tmp_path):
    (tmp_path / "gold.conllu").write_text(conllu("a/X/0/root b/X/1/obj c/X/1/obj d/X/1/obl:x"))
    (tmp_path / "t.conllu").write_text(conllu("a/X/0/root b/X/1/obl c/X/1/obl d/X/1/obl"))
    err = repair(
        "t.conllu",
        "--gold",
        "gold.conllu",
        rules='repair r "r" when deprel=obl do set deprel = obj',
    ).err
    assert err.split()[:8] == ["rule", "changes", "fixed", "broke", "r", "3", "2", "1"]


def test_check_fix_and_waivers(cli, tmp_path):
    arguments = ("check", "t.conllu", "--rules", EXAMPLES / "house.rules", "--fix")
    waived = ENGLISH.read_text().replace("# sent_id = en-13", "# arcwise-ignore = det-agrees")
    (tmp_path / "t.conllu").write_text(waived + ENGLISH.read_text())
    assert cli(*arguments).status == 0
    mended = ENGLISH.read_text().replace("Number=Plur|PronType=Dem", "Number=Sing|PronType=Dem")
    assert (tmp_path / "t.conllu").read_text() == waived + mended


def test_api_returns_a_new_treebank(small_shards):
    bank = arcwise.load(EXAMPLES)
    line = bank.query("sent.id=en-15")[0].line
    new = bank.repair(arcwise.Rules.parse('repair r "r" when x: form=dawn do delete x'))
    assert (len(bank.query("form=dawn")), new.word_count) == (1, bank.word_count - 1)
    assert [b.query("sent.id=en-15")[0].line for b in (bank, new)] == [line, line - 1]


def test_tidy_leaves_valid_trees_alone():
    assert not arcwise.load(EXAMPLES).repair("tidy").rewritten


def test_tidy_on_real_parses(shared):
    gold = arcwise.load(shared / "data" / "ud" / "gd_arcosg-dev.conllu")
    for path in (shared / "data" / "parsed").glob("gd-dev.*"):
        parsed = arcwise.load(path)
        tidied = parsed.repair("tidy")
        assert [finding for finding in tidied.check("ud") if finding.severity == "error"] == []
        assert gold.score(tidied)["LAS"] >= gold.score(parsed)["LAS"]
