"""A plain recursive evaluator, written from the truth clauses, to hold the checker against.

It shares only the parser with the product, and reads CoNLL-U by itself.
"""

import operator
import re
from itertools import combinations, pairwise, product

from arcwise.logic.language import syntax as s

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
OPERATORS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
OPPOSITES = {"next": "prev", "prev": "next", "after": "before", "before": "after"}
OPPOSITES |= {"next node": "prev node", "prev node": "next node"}
MISC_LISTS = ("Bridge", "Cxn", "CxnElt", "Split", "SplitAnte")


class Model:
    """One sentence. A node is its ID as written."""

    def __init__(self, block):
        self.comments, self.fields, self.tokens = {}, {}, {}
        for line in block.strip("\n").split("\n"):
            row = dict(zip(COLUMNS, line.split("\t"), strict=False))
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                self.comments.setdefault(key.strip(), set()).add(value.strip())
            elif "-" in row["id"]:
                first, last = map(int, row["id"].split("-"))
                self.tokens |= {str(word): row for word in range(first, last + 1)}
            else:
                self.fields[row["id"]] = row
        self.nodes = list(self.fields)
        self.words = [node for node in self.nodes if "." not in node]
        self.heads = {w: self.fields[w]["head"] for w in self.words}
        self.heads = {word: head for word, head in self.heads.items() if head in self.fields}
        self.enhanced = [
            (head, node, label)
            for node, row in self.fields.items()
            for head, _, label in (item.partition(":") for item in row["deps"].split("|"))
            if head in self.fields
        ]

    def order(self, node):
        return self.nodes.index(node)

    def ancestors(self, node):
        found = []
        while node in self.heads and self.heads[node] not in found:
            node = self.heads[node]
            found.append(node)
        return found

    def subtree(self, node):
        return {int(w) for w in self.words if w == node or node in self.ancestors(w)}

    def span(self, node):
        return sorted([int(node), int(self.heads[node])])

    def flag(self, key, node):
        match key:
            case "root":
                return node in self.words and self.fields[node]["head"] == "0"
            case "empty":
                return node not in self.words
            case "multiword":
                return node in self.tokens
            case "nonprojective":
                if node not in self.heads:
                    return False
                left, right = self.span(node)
                return not set(range(left + 1, right)) <= self.subtree(self.heads[node])
        assert key == "ill_nested"
        mine = self.subtree(node)
        return any(
            a < c < b < d or c < a < d < b
            for theirs in map(self.subtree, self.words)
            if not mine & theirs
            for a, b in combinations(sorted(mine), 2)
            for c, d in combinations(sorted(theirs), 2)
        )

    def builtin_number(self, key, node):
        top = [node, *self.ancestors(node)][-1]
        subtree = self.subtree(node)
        return {
            "id": float(node),
            "head": 0 if self.flag("root", node) else int(self.heads.get(node, 0)) or None,
            "depth": len(self.ancestors(node)) if self.flag("root", top) else None,
            "distance": abs(int(node) - int(self.heads[node])) if node in self.heads else None,
            "length": len(self.fields[node]["form"]),
            "sent.length": len(self.words),
            "subtree_size": len(subtree) or None,
            "gap_degree": sum(w - 1 not in subtree for w in subtree) - 1 if subtree else None,
        }.get(key, NotImplemented)

    def located(self, attribute, node, names):
        node = names[attribute.name] if attribute.name else node
        for hop in attribute.hops:
            node = node and next(iter(self.reach(s.Step(hop), node, names)), None)
        return node

    def values(self, attribute, node, names):
        """The set of an attribute's values: empty if it is absent."""
        node, key = self.located(attribute, node, names), attribute.key
        row = self.fields.get(node)
        if key.startswith("token."):
            row, key = self.tokens.get(node), key.removeprefix("token.")
        if row is None:
            return set()
        group, _, name = key.partition(".")
        if group == "sent":
            return self.comments.get(name, set())
        if key == "deps":
            return set(row[key].split("|")) - {"_"}
        if not name:
            return {row[key]} - (set() if key in ("form", "lemma") else {"_"})
        found = {v for k, _, v in (i.partition("=") for i in row[group].split("|")) if k == name}
        is_list = group == "feats" or name in MISC_LISTS
        return {member for v in found for member in (v.split(",") if is_list else [v])}

    def number(self, term, node, names):
        match term:
            case s.Number(value):
                return value
            case s.Count(path, body):
                return sum(self.holds(body, n, names) for n in self.reach(path, node, names))
            case s.Sum(added, subtracted):
                sides = [[self.number(t, node, names) for t in ts] for ts in (added, subtracted)]
                return None if None in sides[0] + sides[1] else sum(sides[0]) - sum(sides[1])
            case s.Call("position", (word,)):
                word = self.located(word, node, names)
                return word and self.order(word) + 1
            case s.Call(function, arguments):
                numbers = [self.number(t, node, names) for t in arguments]
                compute = {"abs": abs, "min": min, "max": max, "*": operator.mul}[function]
                return None if None in numbers else compute(*numbers)
        located = self.located(term, node, names)
        value = located and self.builtin_number(term.key, located)
        if value is not NotImplemented:
            return value
        texts = list(self.values(term, node, names))
        return int(texts[0]) if len(texts) == 1 and texts[0].isdigit() else None

    def step(self, kind, node):
        later = [w for w in self.words if self.order(w) > self.order(node)]
        earlier = [w for w in self.words if self.order(w) < self.order(node)]
        head = self.heads.get(node)
        if kind == "crossing":
            pairs = ((w, sorted([self.span(node), self.span(w)])) for w in self.heads if head)
            return [w for w, ((a, b), (c, d)) in pairs if a < c < b < d]
        return {
            "child": [w for w in self.heads if self.heads[w] == node],
            "head": [head] if head else [],
            "sibling": [w for w in self.heads if self.heads[w] == head and w != node],
            "next": later[:1],
            "prev": earlier[-1:],
            "after": later,
            "before": earlier,
            "anywhere": self.words,
            "nodes": self.nodes,
            "next node": self.nodes[self.order(node) + 1 :][:1],
            "prev node": self.nodes[: self.order(node)][-1:],
        }[kind]

    def reach(self, path, node, names, backwards=False):
        def onward(path, nodes):
            return {n for start in nodes for n in self.reach(path, start, names, backwards)}

        match path:
            case s.Step(kind) if backwards and kind not in OPPOSITES:
                return {n for n in self.nodes if node in self.step(kind, n)}
            case s.Step(kind):
                return set(self.step(OPPOSITES[kind] if backwards else kind, node))
            case s.Arc(enhanced, wanted, upward):
                basic = [(head, w, self.fields[w]["deprel"]) for w, head in self.heads.items()]
                arcs = self.enhanced if enhanced else basic
                arcs = [(h, d) for h, d, label in arcs if not wanted or accepts(wanted, {label})]
                if upward != backwards:
                    return {head for head, dependent in arcs if dependent == node}
                return {dependent for head, dependent in arcs if head == node}
            case s.Test(condition):
                return {node} if self.holds(condition, node, names) else set()
            case s.Converse(inner):
                return self.reach(inner, node, names, not backwards)
            case s.Either(parts):
                return set.union(*(onward(part, [node]) for part in parts))
            case s.Both(parts):
                return set.intersection(*(onward(part, [node]) for part in parts))
            case s.Chain(parts):
                nodes = {node}
                for part in reversed(parts) if backwards else parts:
                    nodes = onward(part, nodes)
                return nodes
            case s.Repeat(inner, least, most):
                nodes, found = {node}, set()
                for _ in range(least):
                    nodes = onward(inner, nodes)
                for _ in range(len(self.nodes) if most is None else most - least):
                    found |= nodes
                    nodes = onward(inner, nodes) - found
                return found | nodes

    def arcs(self, head, dependent, node, names):
        """Each is its dependent, its place among that node's arcs, and its label."""
        head = self.located(head, node, names) if head else "0"
        row = self.fields.get(self.located(dependent, node, names))
        if row is None:
            return []
        items = [item.partition(":") for item in row["deps"].split("|")]
        arcs = [(row["head"], row["deprel"]), *((h, f"E:{label}") for h, _, label in items)]
        return [(row["id"], n, label) for n, (h, label) in enumerate(arcs) if h == head]

    def texts(self, term, node, names):
        """The set of a worked-out value's members: empty if it is absent."""
        match term:
            case s.Literal(text):
                return {text}
            case s.ArcLabel(name):
                return {names[name][2]} if names[name] else set()
            case s.Call("upper", (value,)):
                return {text.upper() for text in self.texts(value, node, names)}
            case s.Call("else", choices):
                return next(filter(None, (self.texts(c, node, names) for c in choices)), set())
            case s.Call("if", (condition, value, other)):
                return self.texts(
                    value if self.holds(condition, node, names) else other, node, names
                )
            case s.Joined(parts):
                return {"".join("".join(self.texts(p, node, names)) for p in parts)} - {""}
        return self.values(term, node, names)

    def ways(self, formula, node, names):
        """Every assignment of names under which the formula holds."""
        match formula:
            case s.And(parts):
                found = [names]
                for part in parts:
                    found = [way for so_far in found for way in self.ways(part, node, so_far)]
            case s.Bind(name, body):
                found = self.ways(body, node, names | {name: node})
            case s.At(name, body):
                found = self.ways(body, names[name], names) if names[name] else []
            case s.Or(parts, shared):
                found = [
                    names | {name: way[name] for name in shared}
                    for part in parts
                    for way in self.ways(part, node, names)
                ]
            case s.Maybe(body):
                found = self.ways(body, node, names) or [names | dict.fromkeys(body.binds)]
            case s.NamedArc(name, head, dependent):
                found = [names | {name: arc} for arc in self.arcs(head, dependent, node, names)]
            case s.Diamond(path, body):
                found = [
                    w for n in self.reach(path, node, names) for w in self.ways(body, n, names)
                ]
            case s.Polyadic(parts):
                partial = [((), names)]
                for part in parts:
                    partial = [
                        ((*chosen, n), way)
                        for chosen, so_far in partial
                        for n in self.reach(part.path, node, so_far)
                        for way in self.ways(part.body, n, so_far)
                    ]
                found = [
                    way
                    for chosen, way in partial
                    if all(self.order(a) < self.order(b) for a, b in pairwise(chosen))
                ]
            case _:
                return [names] if self.holds(formula, node, names) else []
        return list({tuple(way.items()): way for way in found}.values())

    def holds(self, formula, node, names):
        match formula:
            case s.Truth(value):
                return value
            case s.Flag(key):
                return self.flag(key, node)
            case s.Name(name):
                return names[name] == node
            case s.Present(attribute):
                return bool(self.values(attribute, node, names))
            case s.OneOf(attribute, wanted):
                return accepts(wanted, self.values(attribute, node, names))
            case s.NoneOf(attribute, wanted):
                values = self.values(attribute, node, names)
                return bool(values) and not accepts(wanted, values)
            case s.Regex(attribute, pattern, ignore_case):
                values = self.values(attribute, node, names)
                if values and attribute.key == "deps":
                    values = {self.fields[self.located(attribute, node, names)]["deps"]}
                return any(re.fullmatch(pattern, value, re.I * ignore_case) for value in values)
            case s.Agree(left, right, equal):
                sides = [self.values(side, node, names) for side in (left, right)]
                return all(sides) and equal == any(a == b for a, b in product(*sides))
            case s.ValueTest(value, sign, other):
                mine = self.texts(value, node, names)
                if isinstance(other, s.Values):
                    return bool(mine) and (sign == "=") == accepts(other, mine)
                theirs = self.texts(other, node, names)
                return bool(mine and theirs) and (sign == "=") == bool(mine & theirs)
            case s.Compare(left, sign, right):
                sides = [self.number(side, node, names) for side in (left, right)]
                return None not in sides and getattr(operator, OPERATORS[sign])(*sides)
            case s.Not(body):
                return not self.holds(body, node, names)
            case s.Or(parts):
                return any(self.holds(part, node, names) for part in parts)
            case s.Implies(condition, consequence):
                return all(
                    self.holds(consequence, node, w) for w in self.ways(condition, node, names)
                )
            case s.Iff(left, right):
                return self.holds(left, node, names) == self.holds(right, node, names)
            case s.Box(path, body):
                return all(self.holds(body, n, names) for n in self.reach(path, node, names))
            case s.Defined(_, body):
                return self.holds(body, node, {})
        assert isinstance(
            formula, s.And | s.Bind | s.At | s.Diamond | s.Polyadic | s.Maybe | s.NamedArc
        )
        return bool(self.ways(formula, node, names))

    def nearest_first(self, ways, node):
        def place(node):
            return int(node) if node in self.words else int(float(node)) + 0.5

        def remoteness(way):
            words = [way[name] for name in s.word_names(way)]
            total = sum(abs(place(named) - place(node)) for named in words if named)
            return total, [self.order(named) if named else len(self.nodes) for named in words]

        return sorted(ways, key=remoteness)


def accepts(wanted, values):
    prefixes = tuple(family + mark for family in wanted.families for mark in ":@/")
    return any(v in wanted.exact | wanted.families or v.startswith(prefixes) for v in values)


def models(text):
    return [Model(block) for block in text.split("\n\n") if block.strip()]
