"""Random treebanks and random formulas, drawn from a `random.Random` that hypothesis seeds."""

TAGS = ["NOUN", "VERB", "ADP"]
RELATIONS = ["obj", "nmod", "nmod:poss", "conj"]
FEATURES = ["_", "Case=Acc", "Case=Dat|Person=1", "Case=Acc,Dat|Person=2", "Case=Gen,Nom"]


def heads(random, length, broken):
    if broken:
        return [random.choice([*range(length + 1), "_"]) for _ in range(length)]
    order = random.sample(range(1, length + 1), length)
    head = {word: random.choice(order[:i]) if i else 0 for i, word in enumerate(order)}
    return [head[word] for word in range(1, length + 1)]


def sentence(random, *, broken=False, enhanced=False, longest=7):
    length = random.randint(1, longest)
    nodes = []
    for word in range(length + 1):
        empties = random.choice([0, 0, 0, 0, 1, 2]) if enhanced else 0
        nodes += [str(word)] * bool(word) + [f"{word}.{n + 1}" for n in range(empties)]
    head = dict(zip(map(str, range(1, length + 1)), heads(random, length, broken), strict=True))
    token = random.randint(1, 2 * length)
    lines = [f"# genre = {random.choice('ab')}" for _ in range(random.randint(0, 2))]
    for node in nodes:
        if node == str(token) and token < length:
            lines.append(f"{token}-{token + 1}\t{random.choice('ab')}" + "\t_" * 8)
        count = random.randint(0, 2) if enhanced else 0
        deps = [f"{random.choice([0, *nodes])}:{random.choice(RELATIONS)}" for _ in range(count)]
        relation = "root" if head.get(node) == 0 else random.choice(RELATIONS)
        fields = [
            *(node, random.choice(["a", "b", "Ab", "_"]), random.choice(["a", "b", "c"])),
            *(random.choice(TAGS), random.choice(["_", "a"]), random.choice(FEATURES)),
            *(str(head.get(node, "_")), relation if node in head else "_", "|".join(deps) or "_"),
            random.choice(["_", "K=a", "K=a|K=b", "flag|K=c,a"]),
        ]
        lines.append("\t".join(fields))
    return "\n".join(lines) + "\n\n"


class Formulas:
    """Writes formulas as text, with every operator, and names only where they are in scope."""

    def __init__(self, random):
        self.random, self.count = random, 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def owner(self, scope):
        return self.pick("self.", "head.", "next.", "prev.head.", *[f"{n}." for n in scope] * 3)

    def attribute(self, scope):
        key = self.pick("form", "lemma", "xpos", "Case", "misc.K", "sent.genre", "token.form")
        return self.pick("", self.owner(scope)) + key

    def term(self, scope, depth):
        if self.random.random() < 0.3 and depth:
            body = self.pick("", ", " + self.formula(scope, depth - 1)[0])
            return f"count({self.path(scope, depth - 1)}{body})"
        if self.random.random() < 0.15:
            left, right = self.term(scope, 0), self.term(scope, 0)
            return self.pick(
                f"abs({left} - {right})",
                f"{self.pick('min', 'max')}({left}, {right})",
                f"({left} - 1) * {right}",
                f"position({self.owner(scope)[:-1]})",
            )
        keys = (
            "id",
            "id",
            "head",
            "depth",
            "distance",
            "gap_degree",
            "subtree_size",
            "sent.length",
            "length",
        )
        return self.pick("", self.owner(scope)) + self.pick(*keys)

    def text(self, scope, depth):
        """A text that is worked out, from attributes that have one value at most."""
        left, right = (self.owner(scope) + self.pick("form", "lemma", "xpos") for _ in range(2))
        condition = self.formula(scope, min(depth, 1) - 1)[0] if depth > 0 else "root"
        return self.pick(
            f"upper({left})",
            f"{left} else {right}",
            f'{left} + "" + {right}',
            f'if({condition}, {left}, "A")',
        )

    def atom(self, scope, depth):
        sign, value = self.pick("=", "!="), self.pick("a", "b", "Acc", "Dat", '"_"')
        comparison = self.pick("=", "!=", "<", "<=", ">", ">=")
        key = self.pick("lemma", "Case", "deprel", "misc.K")
        return self.pick(
            lambda: self.pick(*TAGS, "*", "*", "⊤", "false"),
            lambda: self.pick(*TAGS, "true"),
            lambda: self.pick("root", "empty", "multiword", "nonprojective", "ill_nested"),
            lambda: self.pick("deprel=nmod:*", "misc.flag=*", "Person >= 2", "head=*"),
            lambda: (
                self.attribute(scope) + self.pick(sign + value, "=*", "~/a.?/i", " in {b, Dat}")
            ),
            lambda: f"{key} {sign} {self.owner(scope)}{self.pick(key, key, 'form')}",
            lambda: f"{self.term(scope, depth)} {comparison} {self.random.randint(0, 3)}",
            lambda: f"{self.term(scope, depth)} {comparison} {self.term(scope, depth)}",
            lambda: (
                f"{self.term(scope, 0)} {self.pick('+', '-')} {self.term(scope, 0)} {comparison} 2"
            ),
            lambda: (
                f"{self.text(scope, depth)} {sign} {self.pick('A', 'a', 'ab', self.text(scope, 0))}"
            ),
            *[lambda: self.pick(*scope, "*")] * (2 if scope else 0),
        )()

    def path(self, scope, depth):
        if depth <= 0 or self.random.random() < 0.35:
            basic = ("child", "head", "sibling", "next", "prev", "after", "before", "→", "≻")
            enhanced = ("E:child", "E:head", "E:obj", "E:nmod:*", "E:sentence", "E:next", "E:prev")
            return self.pick(
                *basic, *enhanced, "child", "head", "self", "crossing", "obj", "nmod:*"
            )

        def inner():
            return self.path(scope, depth - 1)

        return self.pick(
            lambda: f"({inner()}){self.pick('*', '+', '*', '+', '{2}', '{1,2}', '{2,}', '{,2}')}",
            lambda: f"(^{inner()})",
            lambda: f"({inner()} ; {inner()})",
            lambda: f"({inner()} {self.pick('&', '∩', '|', '∪')} {inner()})",
            lambda: f"({inner()} ; ?({self.formula(scope, depth - 1)[0]}))",
            lambda: f"?({self.formula(scope, depth - 1)[0]})",
        )()

    def with_new_name(self, kind, scope, depth):
        """An optional name, one that both sides of a disjunction bind, or that of an arc."""
        self.count += 1
        name = f"n{self.count}"
        if kind == "b":
            head = self.pick("root", "head", *scope)
            label = self.pick("", "", f" & {name}.label=E:*", f" & {name}.label!=obj")
            return f"({name}: arc({head}, {self.pick('self', *scope)}){label})", scope
        first, second = (self.formula((*scope, name), depth - 2) for _ in range(2))
        first_part, second_part = (
            f"<{self.path(scope, 1)}> {name}: {body}" for body, _ in (first, second)
        )
        if kind == "m":
            return f"maybe({first_part})", first[1]
        return f"({first_part} | {second_part})", (*scope, name)

    def formula(self, scope=(), depth=4):
        """The text, and the names in scope after it."""
        kind = self.pick(*"&&&&<<<<:::@!|>=[pse.mob") if depth > 0 else "."
        if kind in "mob":
            return self.with_new_name(kind, scope, depth)
        if kind == ".":
            return self.atom(scope, depth), scope
        if kind == ":":
            self.count += 1
            name = f"n{self.count}"
            body, after = self.formula((*scope, name), depth - 1)
            return self.pick(f"{name}: {body}", f"↓{name}. {body}"), after
        if kind == "p":
            paths, bodies = [], []
            for _ in range(self.pick(2, 2, 3)):
                paths.append(self.path(scope, depth - 3))
                body, scope = self.formula(scope, depth - 2)
                bodies.append(body)
            return f"<{', '.join(paths)}>({', '.join(bodies)})", scope
        first, after = self.formula(scope, depth - 1)
        if kind in "&|>=":
            second, last = self.formula(after if kind in "&>" else scope, depth - 1)
            sign = {"&": ("&", "∧"), "|": ("|", "or"), ">": ("->", "→"), "=": ("<->", "↔")}[kind]
            return f"({first} {self.pick(*sign)} {second})", last if kind == "&" else scope
        prefix = {
            "<": f"<{self.path(scope, min(2, depth - 1))}>",
            "[": f"[{self.path(scope, min(2, depth - 1))}]",
            "@": f"@{self.pick(*scope)}" if scope else "<head>",
            "!": self.pick("!", "not", "¬"),
            "s": "somewhere",
            "e": "everywhere",
        }[kind]
        return f"{prefix} {first}", after if kind in "<@s" else scope
