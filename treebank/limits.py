"""The stated limits. `docs/limits.md` lists them for users."""

SENTENCE_WORDS = 20_000
LINE_BYTES = 1 << 20
SENTENCE_BYTES = 32 << 20
MALFORMED_LINES = 100_000  # of one kind, in one shard
FORMULA_DEPTH = 100
# A page has at most so many diagrams, with so many words in all, unless the user sets a limit.
DIAGRAMS = 1000
DIAGRAM_WORDS = 100_000
PATH_STEPS = 10_000
# One formula may try so many combinations of words in one shard, and hold so many at a time.
COMBINATIONS = 2_000_000_000
TABLE_ROWS = 2_000_000
# The checker is shown about so many words of a parser's candidate trees at a time.
WORLD_WORDS = 500_000
# So many of a parser's trees may be drawn for each sentence.
WORLDS = 1000
# A repair may take REPAIR_ROUNDS rounds on a sentence. Each word adds as many rounds as the
# sentence has words, up to REPAIR_ROUNDS_A_WORD.
REPAIR_ROUNDS = 100
REPAIR_ROUNDS_A_WORD = 50
# A repair may make a sentence so many times as long, once it has so many characters.
GROWTH_FACTOR = 32
GROWTH_FROM_CHARACTERS = 4096
# Splitting may make so many sentences for each word that a sentence had.
SENTENCES_A_WORD = 4
# The repairs of one run, where those of a group count each time that it is run.
SCHEDULED_REPAIRS = 100_000
BOOTSTRAP_SAMPLES = 1_000_000
JOBS = 1024
# The text of all the uses of definitions with parameters, in one formula or rule file.
EXPANDED_CHARACTERS = 200_000
# `shape( )` spells out no subtree of more words than this.
SHAPE_WORDS = 200
# The ways in one shard that `--all` lists. Counting them has no such limit.
LISTED_WAYS = 10_000_000
# The nodes of one item of a Grew request, and how many of them may end in $.
REQUEST_NODES = 20
REQUEST_FREE_NODES = 5
# The intervals of a clustering key such as `X.Duration[gap=10, min=0, max=100]`.
INTERVALS = 1_000
