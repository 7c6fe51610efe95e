"""Damages treebanks, and compares the pack `ud` with the UD validator on them."""

import re
import subprocess
import sys
from pathlib import Path

from arcwise.treebank.universal import TAGS

RELATIONS = """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det
discourse dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan
parataxis punct reparandum root vocative xcomp flat:foreign nsubj:outer obl:tmod det:poss goeswith
fixed punct""".split()  # noqa: SIM905
ODD_RELATIONS = ["Obj", "foo", "obl:a:b:c:d", "xsubj", "obl:Tmod", "obl:к_а"]
FEATURES = """_ _ Typo=Yes Foreign=Yes Poss=Yes Polarity=Neg VerbForm=Fin ExtPos=ADP ExtPos=PUNCT
ExtPos=PROPN ExtPos=DET Number=Sing|Case=Nom Case=Nom,Acc Case=Nom|Case=Nom Case=Nom,Nom case=x
Number=Sing| VerbForm=Fin,Inf Poss=No,Yes NumType=Card|Number=Sing Polarity=Neg,Pos
Typo=No,Yes""".split()  # noqa: SIM905
MISC = """_ SpaceAfter=No SpaceAfter=Yes NoSpaceAfter=Yes spaceafter=No A=b||C=d =x Subject=Outer
Lang=en|Lang=gd Alt=a|Alt=b""".split()  # noqa: SIM905
COMMENTS = [
    *("# newdoc", "# newpar", "# newpar\n# newpar", "# newdoc\n# newdoc x", "# text = more"),
    *("# sent_id = twin", "# sent_id = a b", "# sent_id = a/b/c", "# text = ", "# parallel_id = X"),
    *(
        f"# parallel_id = c/1{end}"
        for end in ("", "/alt1", "/alt2", "/part1", "/part2", "/alt1part3")
    ),
]


def damaged(text, random, rate):
    """The text with about `rate` changes in each sentence."""
    sentences = []
    for block in text.strip("\n").split("\n\n"):
        lines = [line.split("\t") for line in block.split("\n")]
        tokens = [line for line in lines if len(line) == 10]
        words = [token for token in tokens if token[0].isdigit()]
        while random.random() < rate / (1 + rate):
            _damage(random, lines, random.choice(tokens), words)
        sentences.append("\n".join(map("\t".join, lines)) + "\n\n")
    # The validator crashes on a root with one of these relations.
    return re.sub(r"\t0\t(flat:foreign|goeswith|orphan)\t", "\t0\tflat\t", "".join(sentences))


def _damage(random, lines, token, words):
    pick, kind = random.choice, random.randrange(20)
    head = str(random.randint(0, len(words)))
    if kind < 4:
        near = str(
            min(len(words), max(0, int(float(token[0].split("-")[0])) + pick([-2, -1, 1, 2])))
        )
        token[6] = (
            pick([head, near, near]) if random.random() < 0.97 else pick(["_", "999", "x", "01"])
        )
    elif kind < 11:
        token[7] = pick(RELATIONS if random.random() < 0.95 else ODD_RELATIONS)
    elif kind < 14:
        token[3] = pick([*TAGS, "VREB", "noun"])  # the validator crashes on _
    elif kind < 16:
        token[5] = pick(FEATURES)
    elif kind < 18 and token[8] != "_":
        arc = f"{pick([head] * 20 + ['999', 'x'])}:{pick(RELATIONS * 2 + ODD_RELATIONS)}"
        token[8] = pick(
            [arc, f"{token[8]}|{arc}", f"{arc}|{token[8]}", f"{token[8]}|{token[8]}", "_"]
        )
    elif kind == 18:
        column, value = pick([(9, pick(MISC))] * 3 + [(1, "other"), (2, "_"), (2, "a  b"), (4, "")])
        token[column] = value
    elif kind == 19:
        comments = [index for index, line in enumerate(lines) if line[0].startswith("#")]
        at = pick(comments or [0])
        lines[at : at + bool(comments) * pick([0, 1])] = [[pick(COMMENTS)]]


def validator_findings(path):
    """Each finding as (line, rule, severity)."""
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "ud", "--level", "3"]
    err = subprocess.run([*command, "--max-err", "0", path], capture_output=True, text=True).stderr
    assert "*** PASSED ***" in err or "*** FAILED ***" in err, err[-600:]
    found = re.findall(r"(?m)^\[Line (\d+)[^\n]*?\]: \[L\d (\w+) ([\w-]+)\]", err)
    return {(int(n), rule, "warning" if kind == "WARNING" else "error") for n, kind, rule in found}
