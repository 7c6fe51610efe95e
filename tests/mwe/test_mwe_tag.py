"""Lexicons, and `arcwise mwe tag`."""

import json
import re
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import AWKWARD, ENGLISH, EXAMPLES, GAELIC, ROOT

import arcwise
from arcwise import Lexicon, find_expressions, tag_expressions
from arcwise.mwe.index import LexiconIndex
from arcwise.mwe.matching import Matcher

DECLARATION = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
HEADING = "expression\tcategory\tflexibility\tlink\n"


def sentence(words):
    """Words like `form/lemma/UPOS/head/deprel`."""
    fields = (word.split("/") for word in words.split())
    lines = (
        f"{n}\t{form}\t{lemma or form}\t{upos}\t_\t_\t{head}\t{deprel}\t_\t_\n"
        for n, (form, lemma, upos, head, deprel) in enumerate(fields, 1)
    )
    return "".join(lines) + "\n"


TEXT = sentence(
    "Bhain/bain/VERB/0/root sí//PRON/1/nsubj úsáid//NOUN/1/obj as//ADP/6/case "
    "an//DET/6/det mhodh/modh/NOUN/1/obl"
) + sentence("an//DET/2/det úsáid//NOUN/0/root a//PART/4/mark bhain/bain/VERB/2/acl")


def found(lexicon, text=TEXT, **options):
    bank = arcwise.Treebank.from_text(text)
    return find_expressions(bank, Lexicon.parse(lexicon), **options)["text"].to_list()


@pytest.fixture
def tag(cli, tmp_path):
    def run(lexicon, *options, text=TEXT, name="lexicon.tsv"):
        (tmp_path / name).write_bytes(lexicon.encode() if isinstance(lexicon, str) else lexicon)
        return cli("mwe", "tag", "--lexicon", name, *options, stdin=text.encode())

    return run


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("an mhodh\t\tfixed", ["an mhodh"]),
        ("an modh\t\tfixed", []),
        ("AN modh\t\tsemi-fixed", ["an mhodh"]),
        ("bain úsáid\t\tsemi-fixed", []),
        ("bain úsáid\t\tflexible", ["Bhain úsáid", "úsáid bhain"]),
        ("bain úsáid as\t\tflexible", ["Bhain úsáid as"]),
        ("bain as\t\tflexible\tmwe_arc", []),
        ("bain as\t\tflexible\tobl ; case", ["Bhain as"]),
        ("sí modh\t\tflexible", []),
        ("sí modh\t\tflexible\tmwe_loose", ["sí mhodh"]),
        ("bain {deprel in {obj, iobj}}\t\tflexible", ["Bhain úsáid"]),
        ("an {NOUN}\t\tfixed", ["an mhodh", "an úsáid"]),
        ("modh\tVID\tflexible", ["mhodh"]),
    ],
)
def test_what_an_entry_matches(row, expected):
    assert found(HEADING + row) == expected


def test_overlaps_are_numbered_and_slots_give_way(tag):
    rows = "bain {PRON}\tX\nbain úsáid\tLVC.full\núsáid bain\tTWIN\nbain úsáid as\tIAV\n"
    lexicon = "expression\tcategory\n" + rows

    def column(*options):
        out = tag(lexicon, "--flexibility", "flexible", *options).out
        return " ".join(re.findall(r"(?m)^\d.*\t(.*)$", out))

    assert column() == "1:LVC.full;2:IAV * 1;2 2 * * * 1:LVC.full * 1"
    assert column("--longest") == "1:IAV * 1 1 * * * 1:LVC.full * 1"


def test_text_for_machine_translation(tag):
    text = TEXT + "1\ta|b c\t_\tX\t_\t_\t_\t_\t_\t_\n"
    lines = [
        tag("bain úsáid as", "--flexibility", "flexible", "--format", kind, text=text).out
        for kind in ("factors", "joined")
    ]
    assert lines[0].startswith("Bhain|MWE sí|NONE úsáid|MWE as|MWE an|NONE mhodh|NONE\n")
    assert lines[0].endswith("bhain|NONE\na&#124;b_c|NONE\n")
    assert lines[1] == "Bhain sí úsáid_as an mhodh\nan úsáid a bhain\na|b_c\n"


def test_the_columns_of_the_irish_lexicon_come_through(tag):
    lexicon = "GA-Head\tGA\tPOS\tEN\tSource\tID\nmodh\tan modh\tm. gs.\tthe way\tx\t7x\n"
    (row,) = json.loads(tag(lexicon, "--format", "json").out)
    assert row == {
        "file": "<stdin>",
        "line": 5,
        "sent_id": "1",
        "words": "5 6",
        "text": "an mhodh",
        **dict(zip(*(line.split("\t") for line in lexicon.splitlines()), strict=True)),
    }
    english = sentence("the//DET/2/det ways/way/NOUN/0/root")
    assert tag(lexicon, "--column", "EN", "--format", "joined", text=english).out == "the_ways\n"


@pytest.mark.parametrize(
    "change",
    [str, lambda t: "\ufeff" + t.replace("\n", "\r\n"), str.rstrip, lambda t: t + "\n# end\n"],
)
def test_every_other_byte_is_kept(tag, small_shards, change):
    text = change(AWKWARD.read_text(encoding="utf-8") * 3 + TEXT)
    out = tag("an modh", text=text).out
    assert out.count("1:MWE") == 1
    bare = re.sub(rf"{DECLARATION}\r?\n", "", out, count=1)
    assert re.sub(r"\t(\*|1:MWE|1)(?=\r?$)", "", bare, flags=re.M) == text
    assert tag("an modh", text=out).out == out
    assert "MWE" not in tag("no such", text=out).out.partition("\n")[2]


def test_files_of_several_kinds_make_one(cli, tmp_path, small_shards):
    arguments = ["mwe", "tag", "--lexicon", EXAMPLES / "expressions.tsv"]
    cli(*arguments, GAELIC, "-o", "tagged.cupt")
    (tmp_path / "empty.conllu").touch()
    (tmp_path / "plus.conllup").write_text(DECLARATION[:-12] + "\n" + TEXT, encoding="utf-8")
    paths = ["empty.conllu", ENGLISH, "plus.conllup", "tagged.cupt", GAELIC]
    one, two = (cli(*arguments, *paths, "--jobs", jobs).out for jobs in (1, 2))
    assert one == two
    assert one.startswith(DECLARATION)
    assert one.count("global.columns") == 1
    bank = arcwise.load(*paths)
    assert len(arcwise.Treebank.from_text(one)) == len(bank)
    tagged = tag_expressions(bank, EXAMPLES / "expressions.tsv")
    assert tagged.to_conllu() == one
    assert len(tagged.query('parseme_mwe = "1:IAV"')) == 2


@pytest.mark.parametrize(
    "lexicon",
    [
        "# a list\n\n  an   modh \n",
        "\ufeffExpression;Flexibility\r\nan modh;Semi fixed\r\n;\r\n",
        'My words,,\n,,\nnote,"GA",\n"one,\ntwo","an modh",\n',
        'note\texpression\n"so called\tno such\nfive"\tan modh\n',
        "an modh\nga\n",
    ],
)
def test_lexicons_as_people_save_them(tag, lexicon):
    assert tag(lexicon, "--format", "joined").out.count("an_mhodh") == 1


def test_the_first_format_still_opens():
    lexicon = Lexicon.read(ROOT / "tests" / "data" / "lexicon-1.tsv")
    assert list(lexicon) == [
        (("bain", "úsáid"), "LVC.full", "flexible", ""),
        (("=", '"', "\\{", "1_000"), "VID", "fixed", ""),
        (("bain", "{NOUN & deprel=obl}"), "IAV", "flexible", "mwe_arc"),
    ]
    assert lexicon.to_bytes() == (ROOT / "tests" / "data" / "lexicon-1.tsv").read_bytes()


@pytest.mark.parametrize(
    ("lexicon", "message"),
    [
        (HEADING + "a b\t\tflexable", ":2: unknown flexibility 'flexable'; did you mean flexible?"),
        (HEADING + "\na b\tV:1", ":3: the category 'V:1'"),
        (HEADING + "\tVID", ":2: this row has no expression"),
        (HEADING + "a b\t\t\t\tx", ":2: this row has more cells"),
        (HEADING + "a b\na {NOUN", ":3: a slot has no closing"),
        (HEADING + "a b\na {NUON}", ":3: in NUON: unknown name"),
        (HEADING + "{ADJ} {NOUN}", ":2: an expression needs a word"),
        (HEADING + "a b\t\tflexible\tchild ;", ":2: in <child ;>"),
        (HEADING + "a b\t\tflexible\tchild> X & <head", ":2: the link"),
        (HEADING + "a " * 11 + "\t\tflexible", ":2: a flexible expression has at most 10"),
        ("GA\tga\n", ":1: two columns are called ga"),
        ("phrase\tkind\n", ":1: a table needs a heading"),
        ('expression,note\n"a b,c\n', ":2: badly quoted"),
        ("mac tíre".encode("latin-1"), ":1: not UTF-8"),
        ("a b".encode("utf-16-le"), ": not UTF-8"),
    ],
)
def test_a_bad_lexicon_is_refused_with_its_line(tag, tmp_path, lexicon, message):
    status, _, err = tag(lexicon, "-o", "out.cupt")
    assert status == 2
    assert f"lexicon.tsv{message}" in err
    assert not (tmp_path / "out.cupt").exists()


def test_warnings_and_guards(tag, tmp_path):
    assert "lexicon.tsv:2: a single word" in tag("an modh\nmodh\n").err
    assert "did you mean flexibility?" in tag("GA\tFlexiblity\na b\tfixed").err
    assert "has no entries" in tag("").err
    assert "one of the inputs" in tag("a b", "-o", "lexicon.tsv").err
    assert "no column is called EN" in tag("a b", "--column", "EN").err
    (tmp_path / "links.rules").write_text("path mwe_near = sibling")
    options = ["--flexibility", "flexible", "--format", "factors", "--rules", "links.rules"]
    assert "sí|MWE" in tag("sí modh", *options).out


def test_too_many_ways_are_refused(tag, monkeypatch):
    monkeypatch.setattr("arcwise.treebank.limits.TABLE_ROWS", 2000)
    star = sentence("a//X/0/root " + "a//X/1/dep " * 60)
    assert "more ways than the limits" in tag("a a a a a", "--flexibility=flexible", text=star).err


def plain_ways(words, entry):
    """Every set of words that the entry fits, by trying all. A word is (form, lemma, head)."""

    def fits(chosen):
        spellings = 1 if entry.flexibility == "fixed" else 2
        return all(w in words[at][:spellings] for w, at in zip(entry.words, chosen, strict=True))

    def is_connected(chosen):
        reached = {chosen[0]}
        for _ in chosen:
            reached |= {
                b for a in reached for b in chosen if words[a][2] == b + 1 or words[b][2] == a + 1
            }
        return len(reached) == len(chosen)

    for chosen in combinations(range(len(words)), len(entry.words)):
        if entry.flexibility == "flexible":
            if is_connected(chosen) and any(map(fits, permutations(chosen))):
                yield frozenset(chosen)
        elif chosen[-1] - chosen[0] == len(chosen) - 1 and fits(chosen):
            yield frozenset(chosen)


LETTERS = st.sampled_from("abc")


@settings(max_examples=150)
@given(
    st.lists(st.tuples(LETTERS, LETTERS, st.integers(0, 7)), min_size=7, max_size=7),
    st.lists(
        st.tuples(
            st.lists(LETTERS, min_size=2, max_size=4).map(" ".join),
            st.sampled_from(["fixed", "semi-fixed", "flexible"]),
        ),
        max_size=5,
        unique=True,
    ),
)
def test_matches_are_a_most_compact_choice_of_all_the_ways(words, rows):
    lexicon = Lexicon.parse(HEADING + "".join(f"{e}\t\t{kind}\tchild\n" for e, kind in rows))
    text = sentence(" ".join(f"{form}/{lemma}/X/{head}/dep" for form, lemma, head in words))
    result = Matcher(
        LexiconIndex(lexicon), arcwise.Treebank.from_text(text).project.corpus.shards[0]
    ).of_each_entry()
    sets = [*map(frozenset, result.grouped(result.words.tolist()))]
    for number, entry in enumerate(lexicon):
        ours = [chosen for chosen, n in zip(sets, result.label, strict=True) if n == number]
        ways = set(plain_ways(words, entry))
        assert ways >= set(ours)
        assert all(a.isdisjoint(b) for a, b in combinations(ours, 2))
        for way in ways:
            assert any(way & kept and max(kept) - min(kept) <= max(way) - min(way) for kept in ours)
