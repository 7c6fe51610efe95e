"""Splitting and joining sentences, written as in `test_actions.py` and with ` // ` between."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from test_actions import expanded, repaired

import arcwise

CUT = "when x: form=X do split sentence before x"
JOIN = "when form=J & !<next> do join next sentence as par"


def sentences(text):
    return "".join(map(expanded, text.split(" // ")))


@pytest.mark.parametrize(
    ("before", "rule", "after"),
    [
        (
            "# sent_id = s; # text = a  b X d; 1 a 0 root 0:root; 2 b 1 x 1:x"
            "; 3 X 4 cc 4:cc; 4 d 1 conj 1:conj:and",
            CUT,
            "# sent_id = s-1; # text = a  b; 1 a 0 root 0:root; 2 b 1 x 1:x"
            " // # sent_id = s-2; # text = X d; 1 X 2 cc 2:cc; 2 d 0 root 0:root",
        ),
        # The highest word is the new root, and a word under one of the other part goes up.
        (
            "1 a 0 root; 2 b 4 y; 3 X 2 z; 4 d 1 x",
            CUT,
            "1 a 0 root; 2 b 1 y // 1 X 2 z; 2 d 0 root",
        ),
        ("1 a 3 x; 2 b 3 y; 3 X 0 root", CUT, "1 a 0 root; 2 b 1 y // 1 X 0 root"),
        ("1 a 0 root; 2 X 0 root", CUT, "1 a 0 root // 1 X 0 root"),
        ("1 a _ _; 2 X _ _", CUT, "1 a _ _ // 1 X _ _"),
        ("1 X 0 root; 2 b 1 x", CUT, "1 X 0 root; 2 b 1 x"),
        (
            "# sent_id = s/en; 1 a 0 root; 2 X 1 x; 3 X 1 x",
            CUT,
            "# sent_id = s-1/en; 1 a 0 root // # sent_id = s-2/en; 1 X 0 root"
            " // # sent_id = s-3/en; 1 X 0 root",
        ),
        (
            "# newdoc id = d; # newpar; # speaker = A; # text_en = all; # a remark"
            "; 1 a 0 root; 2 X 1 x _ NewPar=Yes",
            CUT,
            "# newdoc id = d; # newpar; # speaker = A; # text_en = all; # a remark; 1 a 0 root"
            " // # newpar; # speaker = A; 1 X 0 root",
        ),
        (
            "# text = aXc; 1 a 0 root _ +; 2-3 Xc _ _; 2 X 1 x _ Entity=(e1-p-1"
            "; 3 c 2 y _ CxnElt=2:C.P|Entity=e1)",
            CUT,
            "# text = a; 1 a 0 root _ + // # text = Xc; 1-2 Xc _ _"
            "; 1 X 0 root _ Entity=(e1-p-1; 2 c 1 y _ CxnElt=1:C.P|Entity=e1)",
        ),
        (
            "1 a 0 root 0:root; 1.1 e _ _ 1:conj; 2 X 1 conj 1.1:obj",
            CUT,
            "1 a 0 root 0:root // 0.1 e _ _ 1:conj; 1 X 0 root 0:root|0.1:obj",
        ),
        (
            "# text = a X c; 1 a 0 root; 2 X 1 x; 3 c 1 y",
            f"{CUT}, delete x",
            "# text = a; 1 a 0 root // # text = c; 1 c 0 root",
        ),
        (
            "1 a 0 root; 2 b 1 x; 3 c 1 y",
            "each way when x:* do split sentence after x, set x.form = upper(x.form)",
            "1 A 0 root // 1 B 0 root // 1 C 0 root",
        ),
        (
            "# sent_id = s; # text = a J; # text_en = one; # speaker = A"
            "; 1 a 2 x 2:x; 2 J 0 root 0:root; 2.1 e _ _ 2:z"
            " // # newpar; # sent_id = t; # text = cd; # text_en = two; # speaker = A; # n = 1"
            "; 0.1 f _ _ 2:z; 1-2 cd _ _; 1 c 2 y 0.1:y CxnElt=2:C.P; 2 d 0 root 0:root",
            JOIN,
            "# sent_id = s; # text = a J cd; # text_en = one two; # speaker = A; # n = 1"
            "; 1 a 2 x 2:x; 2 J 0 root 0:root; 2.1 e _ _ 2:z; 2.2 f _ _ 4:z"
            "; 3-4 cd _ _ _ NewPar=Yes; 3 c 4 y 2.2:y CxnElt=4:C.P; 4 d 2 par 2:par",
        ),
        (
            "# text = J; 1 J 0 root _ + // 1 J 0 root // 1 c 0 root // 1 d 0 root",
            JOIN,
            "# text = JJ c; 1 J 0 root _ +; 2 J 1 par; 3 c 1 par // 1 d 0 root",
        ),
        ("1 J _ _ // 1 b _ _", JOIN, "1 J _ _; 2 b _ _"),
        (
            "1 a 0 root // 1 J 0 root // 1 c 0 root",
            "when form=J & id=1 do join previous sentence as par, set form = j",
            "1 a 0 root; 2 j 1 par // 1 c 0 root",
        ),
        # The last word moves to the next sentence.
        (
            "1 a 0 root; 2 X 1 x // 1 c 0 root",
            f"each way {CUT}, join next sentence as par",
            "1 a 0 root // 1 X 0 root; 2 c 1 par",
        ),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_results(before, rule, after, line_end):
    text = sentences(before).replace("\n", line_end)
    assert repaired(text, rule).to_conllu() == sentences(after).replace("\n", line_end)


@pytest.mark.parametrize(
    ("before", "rule", "reason"),
    [
        ("1-2 aX _ _; 1 a 0 root; 2 X 1 x", CUT, "multiword token"),
        ("1 a 0 root _ Entity=(e1-p-1; 2 X 1 x _ Entity=e1)", CUT, "mention"),
        ("1 a 0 root; 2 X 1 x _ CxnElt=1:C.P", CUT, "CxnElt would point"),
        ("1 a 0 root _ CxnElt=3:C.P; 2 X 1 x; 3 c 1 x", f"{CUT}, delete x", "CxnElt would point"),
        ("1 J 0 root", JOIN, "no sentence on that side"),
        ("1 J 0 root // # newdoc; 1 b 0 root", JOIN, "no sentence on that side"),
        ("1 J 0 root // # newpar id = p; 1 b 0 root", JOIN, "`# newpar id` has no place"),
    ],
)
def test_what_is_passed_over_undoes_the_whole_edit(before, rule, reason):
    bank = repaired(sentences(before), rule.replace(" do ", " do set upos = X, "))
    assert bank.to_conllu() == sentences(before)
    assert reason in bank.rewritten[0].skips[0].reason


def test_later_rules_see_the_new_sentences():
    text = sentences("# newdoc id = d; # sent_id = s; 1 a 0 root; 2 X 1 x // 1 c 0 root")
    rules = f"""{CUT} repair j "j" when form=c & root do join previous sentence as par
        repair n "n" when root
          do set misc.S = self.doc.id + "/" + self.sent.id + "/" + count(child)"""
    assert [each.words[0]["misc.S"] for each in repaired(text, rules)] == ["d/s-1/0", "d/s-2/1"]


def test_the_codes_of_expressions_are_numbered_in_each_sentence():
    heading = "# global.columns = ID FORM PARSEME:MWE\n"
    whole = "1\ta\t1:VID\n2\tJ\t1\n3\tX\t2:IAV\n4\td\t2\n\n"
    parts = "1\ta\t1:VID\n2\tJ\t1\n\n1\tX\t1:IAV\n2\td\t1\n\n"
    assert repaired(heading + whole, CUT).to_conllu() == heading + parts
    assert repaired(heading + parts, JOIN).to_conllu() == heading + whole
    assert repaired(heading + whole, CUT.replace("X", "J")).to_conllu() == heading + whole


def test_a_byte_order_mark_and_a_missing_last_line_end_stay():
    def as_file(text):
        return "\ufeff" + sentences(text).replace("\n", "\r\n").rstrip()

    result = repaired(as_file("1 a 0 root; 2 X 1 x"), CUT).to_conllu()
    assert result == as_file("1 a 0 root // 1 X 0 root")


@pytest.mark.parametrize(
    ("rules", "symptom"),
    [
        ('repair r "r" when x:* do insert n after x, split sentence before n', "comes back"),
        (
            'repair r "r" when x:* do insert n after x, split sentence before n,'
            " add a to misc.K numbered",
            "more sentences",
        ),
        (f'repeat {{ repair c "c" {CUT} repair j "j" {JOIN} }}', "comes back"),
    ],
)
def test_endless_regrouping_stops(rules, symptom):
    bank = arcwise.Treebank.from_text(sentences("# sent_id = s; 1 J 0 root; 2 X 1 x"))
    with pytest.raises(arcwise.RepairError, match=symptom):
        bank.repair(arcwise.Rules.parse(rules))


@pytest.fixture
def rules(cli):
    Path("r.rules").write_text(f'repair cut "c" {CUT} repair tie "t" {JOIN}')
    return "--rules", "r.rules"


def test_a_join_stops_at_a_file_and_at_a_malformed_sentence(cli, rules):
    text = sentences("1 J 0 root // 7 bad 0 root // 1 J 0 root")
    Path("a.conllu").write_text(text)
    Path("b.conllu").write_text(text)
    ran = cli("repair", "a.conllu", "b.conllu", *rules, "--skip-bad")
    assert ran.out == text * 2
    assert "a.conllu:1: tie passed over word 1: the sentence on that side is malformed" in ran.err
    assert "a.conllu:5: tie passed over word 1: its document has no sentence" in ran.err


def test_diff_log_and_gold(cli, rules):
    text = "# sent_id = s; 1 a 0 root; 2 X 1 x; 3 J 2 x // # sent_id = t; 1 c 0 root"
    Path("t.conllu").write_text(sentences(text))
    with Path("r.rules").open("a") as file:
        file.write(' repair late "l" when deprel=par do set deprel = late')
    ran = cli("repair", "t.conllu", *rules, "--diff", "--log", "log.json", "--gold", "t.conllu")
    assert "@@ -1,7 +1,7 @@ s: cut (2), tie, late\n" in ran.out
    assert ran.err.endswith("would change 2 of 2 sentences\n")
    log = json.loads(Path("log.json").read_text())
    assert [(entry["rule"], entry["sent_id"]) for entry in log] == [
        ("cut", "s"),
        ("tie", "s-2"),
        ("late", "s-2"),
    ]
    page = cli("repair", "t.conllu", *rules, "--diff", "--format", "html").out
    assert (page.count(">before<"), page.count(">after<")) == (2, 2)


def test_examples_can_have_several_sentences(cli, rules):
    examples = (
        "# changes = cut; 1 a 0 root; 2 X 1 x // # result; 1 a 0 root // # result; 1 X 0 root"
        " // # changes = tie; 1 J 0 root // # continues; 1 b 0 root"
        " // # result; 1 J 0 root; 2 b 1 par"
    )
    Path("r.conllu").write_text(sentences(examples))
    assert "2 examples, 0 failed" in cli("test", "r.rules").out


PAIRS = sentences("1 J 0 root // 1 b 0 root // 1 c 0 root") * 100
JOINED_PAIRS = sentences("1 J 0 root; 2 b 1 par // 1 c 0 root") * 100


def test_every_front_end_joins_across_the_edges_of_shards(cli, rules, small_shards):
    Path("t.conllu").write_text(PAIRS)
    assert len(arcwise.load("t.conllu").project.corpus.shards) > 5
    assert arcwise.load("t.conllu").repair("r.rules").to_conllu() == JOINED_PAIRS
    assert cli("repair", *rules, stdin=PAIRS.encode()).out == JOINED_PAIRS
    assert cli("convert", "t.conllu", *rules, "--to", "conllu").out == JOINED_PAIRS
    cli("repair", "t.conllu", *rules, "--in-place")
    assert Path("t.conllu").read_text() == JOINED_PAIRS
    Path("t.conllu").write_text(PAIRS)
    assert not cli("shell", "t.conllu", *rules, stdin=b".repair\n.undo\n.repair\n.write\n").err
    assert Path("t.conllu").read_text() == JOINED_PAIRS


def test_workers_join_across_the_edges_of_shards(rules):
    Path("t.conllu").write_text(PAIRS)
    code = (
        "from arcwise.treebank.reading import sources; sources.SHARD_BYTES = 600; "
        "from arcwise.shell.main import run; run()"
    )
    command = [sys.executable, "-c", code, "repair", "t.conllu", *rules, "--jobs", "2"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == JOINED_PAIRS


def test_real_sentences_stay_valid(shared, tmp_path):
    pytest.importorskip("udtools")
    rules = """each way when root & !VERB do join previous sentence as list
        repair c "c" when x: deprel in {cc, parataxis} do split sentence before x"""
    text = (shared / "data" / "ud" / "en_ewt-dev.conllu").read_text(encoding="utf-8")
    bank = repaired(text, rules)
    assert len(bank.rewritten) > 500
    (tmp_path / "t.conllu").write_text(bank.to_conllu(), encoding="utf-8")
    validator = Path(sys.executable).with_name("udvalidate")
    options = ["--lang", "ud", "--level", "2", "--coref"]
    assert subprocess.run([validator, *options, tmp_path / "t.conllu"]).returncode == 0
