"""`mwe tag` on a million words, with lexicons of 200,000 entries made from the corpus."""

import random
import re

from harness import agree, heading, row, tool, words_in

ENTRIES = 200_000
# One entry in ten is a run of the corpus's own words. A real lexicon is mostly unseen in a text.
ATTESTED = ENTRIES // 10


def expressions(sentences):
    """Two to four lemmas each. The unattested ones mix common words with any other."""
    lemmas = [re.findall(r"(?m)^\d+\t[^\t]*\t([^\W\d_]+)\t", text) for text in sentences]
    running = [lemma.lower() for sentence in lemmas for lemma in sentence]
    vocabulary = sorted(set(running))
    chance = random.Random(1)
    found = {}
    for _ in range(20 * ENTRIES):
        size = chance.choice((2, 2, 3, 4))
        if len(found) < min(ATTESTED, len(running) // 2):
            start = chance.randrange(len(running) - size)
            words = running[start : start + size]
        else:
            words = [*chance.choices(running, k=size - 1), chance.choice(vocabulary)]
        found[" ".join(words)] = None
        if len(found) == ENTRIES:
            break
    return list(found)


def run(bench):
    corpus = bench.corpus(bench.words // 2)
    lexicon = bench.folder / "lexicon.tsv"
    entries = expressions(bench.sentences)
    rows = (f"{text.split()[0]}\t{text}\tUNK\tUNK\tbench\t{n}\n" for n, text in enumerate(entries))
    lexicon.write_text("GA-Head\tGA\tPOS\tEN\tSource\tID\n" + "".join(rows), encoding="utf-8")
    print(f"{words_in(corpus):,} words and {len(entries):,} entries, to .cupt, no cache.\n")
    heading("Entries", "Occurrences", "All cores", "One core")
    for flexibility in ("semi-fixed", "flexible"):
        command = [tool("arcwise"), "mwe", "tag", corpus, "--lexicon", str(lexicon), "--no-cache"]
        command += ["--flexibility", flexibility]
        times, outputs = bench.race(command, [*command, "--jobs", "1"], runs=1)
        agree(flexibility, *(done.stdout for done in outputs))
        row(flexibility, outputs[0].stderr.split()[0].decode(), *(f"{t:.2f} s" for t in times))
