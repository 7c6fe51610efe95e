"""Random edits of richly annotated sentences leave every reference on its word, and valid UD.

Each node has a lemma of its own, by which it is known again after the edit. The mentions are read
back by Udapi, on which the UD validator stands, and not by our own code.
"""

import os
import re
import subprocess
import sys
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random

import pytest
from udapi.core.document import Document

import arcwise

HEADER = "# newdoc\n# global.Entity = eid-etype-head-other\n"
ROUNDS = int(os.environ.get("HYPOTHESIS_EXAMPLES", 300)) // 100


class Sentence:
    """A random valid sentence."""

    def __init__(self, random, name):
        self.random = random
        self.name = name
        self.length = random.randint(2, 8)
        self.ids = []
        for word in range(1, self.length + 1):
            self.ids.append(str(word))
            if random.random() < 0.12:
                self.ids.append(f"{word}.1")
        self.words = [node for node in self.ids if "." not in node]
        self.misc = {node: [] for node in self.ids}
        self.heads = self._tree(self.words)
        self.deps = self._graph()
        self._add_pointers()
        self._add_mentions()

    def _tree(self, nodes):
        order = self.random.sample(nodes, len(nodes))
        return {node: self.random.choice(order[:n] or ["0"]) for n, node in enumerate(order)}

    def _graph(self):
        random = self.random
        # Now and then the enhanced graph has little to do with the tree.
        heads = self._tree(self.ids) if random.random() < 0.3 else dict(self.heads)
        deps = {}
        for node in self.ids:
            head = heads.get(node) or random.choice(self.words)
            others = [other for other in self.ids if other != node and random.random() < 0.08]
            deps[node] = sorted({head, *others}, key=float)
        return deps

    def _add_pointers(self):
        for node in self.ids:
            if self.random.random() < 0.15:
                self.misc[node].append(f"CxnElt={self.random.choice(self.words)}:C{self.name}.X")
            if "." in node and self.random.random() < 0.5:
                self.misc[node].append(f"CopyOf={self.random.choice(self.words)}")

    def _add_mentions(self):
        random = self.random
        spans = {tuple(sorted(random.choices(range(len(self.ids)), k=2))) for _ in range(3)}
        spans = sorted(spans, key=lambda span: (span[0], -span[1]))
        opened, closed, single = (dict.fromkeys(self.ids, "") for _ in range(3))
        for number, (start, end) in enumerate(spans):
            entity = f"e{self.name}{number}"
            bracket = f"({entity}-other-{random.randint(1, end - start + 1)}"
            if start == end:
                single[self.ids[start]] = bracket + ")"
            else:
                opened[self.ids[start]] += bracket
                closed[self.ids[end]] = f"{entity})" + closed[self.ids[end]]
        for node in self.ids:
            value = single[node] + closed[node]
            if opened[node]:
                value = closed[node] + opened[node] + single[node]
            if value:
                self.misc[node].append(f"Entity={value}")

    def _gap(self, is_last):
        """The items and the spaces after a token."""
        if is_last:
            return self.random.choice([[], ["SpacesAfter=\\n"]]), ""
        return self.random.choice(
            [([], " "), ([], " "), (["SpaceAfter=No"], ""), (["SpacesAfter=\\s\\s"], "  ")]
        )

    def __str__(self):
        lines = []
        text = ""
        token_end = 0
        for node in self.ids:
            misc = self.misc[node]
            if "." not in node and int(node) > token_end:
                token_end = min(self.length, int(node) + self.random.choice([0, 0, 0, 0, 1, 2]))
                items, spaces = self._gap(token_end == self.length)
                form = "".join(f"w{word}" for word in range(int(node), token_end + 1))
                text += form + spaces
                if token_end > int(node):
                    lines.append([f"{node}-{token_end}", form, *"_______", "|".join(items) or "_"])
                else:
                    misc = misc + items
            head = self.heads.get(node, "_")
            deps = "|".join(f"{head}:{_relation(head)}" for head in self.deps[node])
            upos = self.random.choice(["NOUN", "VERB", "PUNCT"])
            cells = [node, f"w{node}", f"l{node}", upos, "_", "_", head, _relation(head), deps]
            lines.append([*cells, "|".join(misc) or "_"])
        body = "".join("\t".join(cells) + "\n" for cells in lines)
        return f"# sent_id = s{self.name}\n# text = {text}\n{body}\n"


def _relation(head):
    return {"0": "root", "_": "_"}.get(head, "dep")


# Each names x and y. A new word has the lemma `new`, and a second half has `half` and its word's.
NEW = "set n.form = n, set n.lemma = new, set n.upos = X"
ACTIONS = [
    "delete x",
    "delete x, delete y",
    "merge x into y",
    "merge y into x",
    'split x into "p" and n: "q", set n.lemma = "half" + x.lemma',
    'split x into "w" and n: x.form~/w(.*)/, set n.lemma = "half" + x.lemma',
    "place x before y",
    "place x after y",
    f"insert n before x, {NEW}",
    f"insert n after x, {NEW}",
    f"insert empty n after x, {NEW}",
    "fuse x to y",
    "unfuse x",
    "attach x to y",
    "promote x",
    "move child of x to y",
    "link x to y as obj",
    "set x.form = other",
    "set x.misc.SpaceAfter = No",
    "unset x.misc.SpaceAfter",
    'set x.misc.SpacesAfter = "\\\\n"',
    "set x.token.form = other",
    f"place x after y, insert n after x, {NEW}, delete y",
]


def marked(random, action, name):
    """A random sentence, whose comments say which two nodes the actions are for."""
    sentence = Sentence(random, name)
    x, y = random.sample(sentence.ids, 2)
    if "merge" in action or "fuse" in action:
        start = random.randrange(sentence.length - 1)
        x, y = sentence.words[start : start + 2]
    return str(sentence).replace("# text", f"# x = l{x}\n# y = l{y}\n# text", 1)


def run_once(text, action):
    rule = (
        'repair r "r" nodes when x: (sent.x=* & lemma = sent.x) & <E:sentence> y: lemma = sent.y '
        f"do {action}, unset sent.x"
    )
    return arcwise.Treebank.from_text(text).repair(arcwise.Rules.parse(rule)).to_conllu()


def references(text):
    """For each sentence: its nodes, its pointers and its mentions, all by lemma."""
    document = Document()
    document.from_conllu_string(text)
    mentions = {}
    for mention in document.coref_mentions:
        lemmas = {node.lemma for node in mention.words}
        sentence = mentions.setdefault(mention.head.root.sent_id, {})
        sentence[mention.entity.eid] = (lemmas, mention.head.lemma)
    for tree in document.trees:
        lemma = {str(node.ord): node.lemma for node in tree.descendants_and_empty}
        pointers = {
            (node.lemma, key, lemma[member.partition(":")[0]])
            for node in tree.descendants_and_empty
            for key in ("CxnElt", "CopyOf")
            for member in filter(None, node.misc[key].split(","))
        }
        yield tree, set(lemma.values()), pointers, mentions.get(tree.sent_id, {})


def validator_errors(text, folder):
    file = folder / "checked.conllu"
    file.write_text(text)
    options = ["--lang", "ud", "--level", "2", "--coref", "--max-err", "0"]
    command = [Path(sys.executable).with_name("udvalidate"), *options, file]
    report = subprocess.run(command, capture_output=True, text=True).stderr
    assert "*** PASSED ***" in report or "*** FAILED ***" in report, report[-600:]
    return [line for line in report.splitlines() if re.search(r"\]: \[L\d (?!WARNING)", line)]


def require_same_references(before, after, action):
    for old, new in zip(references(before), references(after), strict=True):
        tree, old_nodes, old_pointers, old_mentions = old
        _, nodes, pointers, mentions = new
        x, y = re.findall(r"[xy] = (\S+)", tree.comment)
        successor = {node: node if node in nodes else None for node in old_nodes}
        if "merge" in action and old_nodes - nodes:
            successor[x] = successor[y] = successor[x] or successor[y]
        place = f"{action}: {tree.sent_id}"

        followed = {(successor[node], key, successor[to]) for node, key, to in old_pointers}
        assert pointers == {pointer for pointer in followed if pointer[0]}, place
        for entity, (old_words, old_head) in old_mentions.items():
            words = {successor[word] for word in old_words} - {None}
            words |= {f"half{word}" for word in words} & nodes
            found_words, head = mentions.pop(entity, (set(), None))
            assert found_words - {"new"} == words, place
            assert successor[old_head] in (None, head), place
        assert not mentions, place


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_random_edits_keep_references_and_validity(tmp_path, seed):
    random = Random(seed)
    names = count(1)
    originals = []
    results = []
    made = Counter()
    for action in ACTIONS:
        before = HEADER + "".join(marked(random, action, next(names)) for _ in range(40))
        after = run_once(before, action)
        require_same_references(before, after, action)
        made[action] = before.count("# x =") - after.count("# x =")
        originals.append(before.removeprefix(HEADER))
        results.append(after.removeprefix(HEADER))
    assert validator_errors(HEADER + "".join(originals), tmp_path) == []
    assert validator_errors(HEADER + "".join(results), tmp_path) == []
    # Passing everything over would keep the references too.
    assert min(made.values()) >= 3, made
