"""The best tree with one root, given scores for a sentence's arcs.

Words count from 1, and 0 is the artificial root. `arcs[d - 1]` maps heads of word d to scores.
"""

from collections.abc import Mapping, Sequence

import numpy as np

Arcs = Sequence[Mapping[int, float]]


def spanning_tree(arcs: Arcs) -> list[int]:
    """Each word's head in the maximum spanning arborescence (Chu and Liu 1965; Edmonds 1967).

    Only where the given arcs hold no tree does a word hang from a neighbour or the root unasked.

    >>> spanning_tree([{2: 3.0, 0: 1.0}, {1: 3.0, 0: 2.0}])
    [2, 0]
    """
    size = len(arcs)
    unasked = 1 + sum(max(scores.values(), default=0) for scores in arcs)
    rooted = unasked * (size + 1)
    # A group is a word or a contracted cycle, and has the arcs that enter it.
    entering: list[dict[tuple[int, int], float]] = [{}]
    for word, scores in enumerate(arcs, 1):
        heads = {**dict.fromkeys((0, word - 1, min(word + 1, size)), -unasked), **scores}
        entering.append({(h, word): v - rooted * (h == 0) for h, v in heads.items() if h != word})
    outermost = list(range(size + 1))
    members = [[word] for word in range(size + 1)]
    chosen: dict[int, tuple[int, int]] = {}
    cycle_of: dict[int, int] = {}

    # Arcs from the root cost so much that they are chosen only once all words are one group.
    path = [1]
    while True:
        group = path[-1]
        chosen[group] = max(entering[group], key=entering[group].__getitem__)
        above = outermost[chosen[group][0]]
        if above == 0:
            break
        if above not in path:
            path.append(above)
            continue
        start = path.index(above)
        merged = len(entering)
        cycle = path[start:]
        path[start:] = [merged]
        members.append([word for part in cycle for word in members[part]])
        for word in members[merged]:
            outermost[word] = merged
        entering.append({})
        for part in cycle:
            cycle_of[part] = merged
            given_up = entering[part][chosen[part]]
            for arc, score in entering[part].items():
                if outermost[arc[0]] != merged:
                    entering[merged][arc] = score - given_up
            entering[part] = {}
            members[part] = []

    result = [0] * size
    entered = set[int]()
    for group in range(len(entering) - 1, 0, -1):
        if group not in entered:
            head, inner = chosen[group]
            result[inner - 1] = head
            while inner != group:
                entered.add(inner)
                inner = cycle_of[inner]
    return result


def projective_tree(arcs: Arcs) -> list[int]:
    """Each word's head in the best projective tree (Eisner 1996). Other arcs score 0.

    >>> projective_tree([{3: 1.0, 2: 0.5}, {0: 1.0}, {2: 1.0}])
    [2, 0, 2]
    """
    size = len(arcs)
    places = np.arange(len(arcs))
    # Of the arcs that nobody asked for, the shortest are best.
    score = -1e-9 * np.abs(np.arange(-1, size)[:, None] - places)
    for word, scores in enumerate(arcs):
        score[list(scores), word] = list(scores.values())
    from_root = score[0]
    score = score[1:]
    # Both are indexed by a span's head and its other end. An open span ends at a dependent.
    closed, opened = np.zeros((2, size, size))
    closed_at, opened_at = np.zeros((2, size, size), np.intp)
    for width in range(1, size):
        left = places[:-width]
        right = places[width:]
        cuts = left[:, None] + places[:width]
        halves = closed[left[:, None], cuts] + closed[right[:, None], cuts + 1]
        for head, end, middles in ((left, right, cuts + 1), (right, left, cuts)):
            opened[head, end] = halves.max(1) + score[head, end]
            opened_at[head, end] = left + halves.argmax(1)
            totals = opened[head[:, None], middles] + closed[middles, end[:, None]]
            closed[head, end] = totals.max(1)
            closed_at[head, end] = middles[:, 0] + totals.argmax(1)

    root = int((from_root + closed[:, 0] + closed[:, -1]).argmax())
    result = [0] * size
    spans = [(root, 0), (root, size - 1)]
    while spans:
        top, far = spans.pop()
        if top != far:
            word = int(closed_at[top, far])
            result[word] = top + 1
            cut = int(opened_at[top, word])
            spans += [(word, far), (min(top, word), cut), (max(top, word), cut + 1)]
    return result
