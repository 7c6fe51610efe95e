"""PARSEME:MWE on the lines of multiword tokens and empty nodes, and codes with no category."""

import pytest

import arcwise

HEADING = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
ROWS = [
    "1\tva\tva\tVERB\t_\t_\t0\troot\t_\t_",
    "2-3\tau\t_\t_\t_\t_\t_\t_\t_\t_",
    "2\tà\tà\tADP\t_\t_\t4\tcase\t_\t_",
    "3\tle\tle\tDET\t_\t_\t4\tdet\t_\t_",
    "3.1\tbon\tbon\tADJ\t_\t_\t_\t_\t_\t_",
    "4\tlit\tlit\tNOUN\t_\t_\t1\tobl\t_\t_",
]
PLAIN = "\n".join(ROWS) + "\n\n"


def cupt(*sentences):
    """Each sentence is the cells of its six lines."""
    text = HEADING
    for cells in sentences:
        text += "".join(f"{row}\t{cell}\n" for row, cell in zip(ROWS, cells.split(), strict=True))
        text += "\n"
    return text


def scores(gold, system):
    return arcwise.score_expressions(*map(arcwise.Treebank.from_text, (gold, system)))


@pytest.mark.parametrize(
    ("on_words", "on_token"),
    [
        ("1:VID * 1 1 * 1", "1:VID 1 * * * 1"),
        ("* * 1:VID 1 * 1", "* 1:VID * * * 1"),
        ("* * 1:VID 1 * *", "* 1:VID 1 * * *"),
        ("* _ 1:VID 1 _ *", "_ 1:VID _ _ _ _"),
    ],
)
def test_a_tokens_codes_are_its_words(on_words, on_token):
    assert scores(cupt(on_words), cupt(on_token)).by_category["VID"].expression == (1, 1, 1)
    assert scores(cupt(on_token), cupt(on_words)).overall.token.f1 == 100


def test_a_star_on_a_token_annotates_no_sentence():
    found = "1:VID * * * * 1"
    assert scores(cupt(found, "_ * _ _ * _"), cupt(found, found)).overall.expression == (1, 1, 1)


def test_a_bad_code_on_a_token_is_refused_at_its_line():
    with pytest.raises(arcwise.ReadError, match=":3: PARSEME:MWE is 'x'"):
        scores(cupt("1:VID * * * * 1"), cupt("* x * * * *"))


def test_a_code_needs_no_category():
    result = scores(cupt("1:VID * * * * 1"), cupt("1 * * * * 1"))
    assert result.overall.expression == (1, 1, 1)
    by_category = {name: measures.expression for name, measures in result.by_category.items()}
    assert by_category == {"MWE": (0, 0, 1), "VID": (0, 1, 0)}


@pytest.mark.parametrize("text", [PLAIN, cupt("_ _ _ _ _ _"), cupt("* 1:VID * * 1 *")])
def test_tagging_leaves_a_star_on_tokens_and_empty_nodes(cli, tmp_path, text):
    (tmp_path / "list.txt").write_text("le lit\n")
    out = cli("mwe", "tag", "--lexicon", "list.txt", stdin=text.encode()).out
    assert out == cupt("* * * 1:MWE * 1")


def test_converting_puts_stars_only_in_annotated_sentences(cli):
    def converted(text):
        return cli("convert", "--to", "cupt", stdin=text.encode()).out

    blind = "_ _ _ _ _ _"
    assert converted(PLAIN) == cupt(blind)
    mixed = cupt(blind, "1:VID _ * * _ 1", "* 1:VID * * * *")
    assert converted(mixed) == cupt(blind, "1:VID * * * * 1", "* 1:VID * * * *")
    assert converted(HEADING) == HEADING
