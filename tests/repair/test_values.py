"""The values that repairs write: tables for `lookup`, word lists, and sums."""

import pytest
from support import conllu, ids

import arcwise

pytestmark = pytest.mark.filterwarnings("ignore::arcwise.ArcwiseWarning")


def written(text, value):
    """What each word gets as `misc.Out`."""
    rules = arcwise.Rules.parse(f'repair r "r" when x: !misc.Out=* do set misc.Out = {value}')
    lines = arcwise.Treebank.from_text(text).repair(rules).to_conllu().strip().split("\n")
    return [line.partition("Out=")[2] or None for line in lines]


@pytest.fixture
def looked_up(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def look_up(table, *tags):
        (tmp_path / "t.tsv").write_bytes(table.encode())
        rows = (f"{n}\tw\tw\tX\t{tag}\t_\t0\troot\t_\t_\n" for n, tag in enumerate(tags, 1))
        return written("".join(rows) + "\n", 'lookup(x.xpos, "t.tsv")')

    return look_up


@pytest.mark.parametrize(
    ("table", "answers"),
    [
        ("\tblank\nNN\tnoun\n", {"_": "blank", "NN": "noun", "VB": None}),
        ("\tblank\n*\tany\n", {"_": "blank", "VB": "any"}),
        ("?*\tmark\nN[a]*\tlayer\n", {"?!": "mark", "N[a]s": "layer", "Nas": None}),
        ("# tags\n#\tSYM\n#NN\tnoun\n#\t\n", {"#": "SYM", "#NN": None}),
        ("#\tnumber sign\n", {"#": "number sign"}),
        ("#\tA table of tags,\n#\tmade by hand.\nNN\tnoun\n", {"NN": "noun", "#": None}),
        ("#\tA table of tags.\n#\tSYM\n", {"#": "SYM"}),
        ("NN\tnoun\tone note\nNN\tnoun\tanother\n", {"NN": "noun"}),
        ('"NN"\t"a, b"\n""""\t"x""y"\n"#x"\t"tag"\n', {"NN": "a, b", '"': 'x"y', "#x": "tag"}),
        ('"# tags, by hand"\t\n""\t""\n"NN"\t"noun"\n', {"NN": "noun", "_": None}),
        ('"\tquote\n"NN"\tnoun\nQ\t"\n', {'"': "quote", "NN": "noun", "Q": '"'}),
        ('"a\tb"\n', {'"a': 'b"'}),
        ('\ufeff"NN" \t noun\r\n\t\r\n#\tSYM\r\n', {"NN": "noun", "#": "SYM"}),
    ],
)
def test_lookup(looked_up, table, answers):
    assert looked_up(table, *answers) == list(answers.values())


@pytest.mark.parametrize("key", ["NN", "N*", "#", ""])
def test_a_key_with_two_values_is_refused(looked_up, key):
    with pytest.raises(arcwise.ReadError, match="'b' here, and 'a' on line 1") as raised:
        looked_up(f'{key}\ta\nVB\tverb\n"{key}"\tb\n', "NN")
    assert (raised.value.file, raised.value.line) == ("t.tsv", 3)


def test_a_tag_table_has_a_row_for_the_number_sign(cli, tmp_path):
    (tmp_path / "t.tsv").write_text('#\tSYM\n"NN"\t"NOUN"\n"\tPUNCT\n*\tX\n')
    out = cli("convert", "--tags", "t.tsv", stdin=b'a/NN #/# "/" b/VB\n').out
    tags = [line.split("\t")[3] for line in out.split("\n") if "\t" in line]
    assert tags == ["NOUN", "SYM", "PUNCT", "X"]


def test_a_word_list(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.txt").write_text('#\n\n"a,b"\n"x""y"\n"\nc*\n"q"\n')
    forms = ["#", "a,b", 'x"y', '"', "c*", '"q"', "cd", "_"]
    text = conllu(" ".join(f"{form}/X/0/root" for form in forms))
    assert ids(text, 'form in file("list.txt")') == [1, 2, 3, 4, 5, 6]


NUMBERED = (
    "1\tab\tab\tX\t_\tPerson=2\t0\troot\t_\tN=41|Long=123456789012345678901234567890\n"
    "2\t7\t7\tX\t_\t_\t1\tdep\t_\tN=x\n"
    "3\tc\tc\tX\t_\t_\t1\tdep\t_\t_\n"
    "4\td\td\tX\t_\t_\t3\tdep\t_\tN=-0.7\n\n"
)


@pytest.mark.parametrize(
    ("value", "results"),
    [
        ("count(child) + 1", ["3", "1", "2", "1"]),
        ("1 + 2", ["3"] * 4),
        ("007", ["007"] * 4),
        ("x.id + x.length + count(child)", ["5", "3", "5", "5"]),
        ("x.distance + 1", [None, "2", "3", "2"]),
        ('count(child) + "1"', ["21", "01", "11", "01"]),
        ('x.id + "" + x.id', ["11", "22", "33", "44"]),
        ('"n" + x.id + 1 + th', ["n2th", "n3th", "n4th", "n5th"]),
        ("misc.N + 1", ["42", "x1", "1", "0.3"]),
        ("0.5 + x.Person", ["2.5", "0.5", "0.5", "0.5"]),
        ('misc.N + "1"', ["411", "x1", "1", "-0.71"]),
        ("misc.N + x.Person + 0", ["43", "x0", "0", "-0.7"]),
        ("misc.Long + 1", ["123456789012345678901234567891", "1", "1", "1"]),
        ("misc.N~/4(.)/ + 1", ["2", None, None, None]),
        ("x.form + x.form", ["abab", "77", "cc", "dd"]),
        ("x.form + x.id", ["ab1", "72", "c3", "d4"]),
        ("upper(x.id + 1)", ["2", "3", "4", "5"]),
    ],
)
def test_plus_adds_numbers_and_joins_texts(value, results):
    assert written(NUMBERED, value) == results
