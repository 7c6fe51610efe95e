"""The default of every option, for the functions that take it and for the commands' help.

Nothing is imported here, so that `--help` need not wait for NumPy.
"""

# Checking
CHECK_RULES = "ud"
SETTINGS_FILE = "arcwise.toml"
BASELINE_FILE = "arcwise-baseline.json"

# Queries
CONTEXT_CHARACTERS = 40
# In each of these, the first is the default.
KEYNESS_BASES = ("words", "matches")
KEYNESS_MEASURES = ("llr", "log_ratio", "count")

# Scores
CONFUSIONS = 10
BOOTSTRAP_SAMPLES = 1000
BOOTSTRAP_SEED = 0

# Learning
FOLDS = 4
EPOCHS = 8
# How far ahead a word's own label starts, in units of MIRA's margin.
TRUST = 0.25

# Parsing
PARSING_METHODS = ("stacked", "mst", "arc-eager", "swap", "link2", "bayes")
PARSING_EPOCHS = 4
PARSING_FOLDS = 10
# So many of a parser's trees are drawn for each sentence.
WORLDS = 100
# What is added to the probability of an arc that the input has already.
PARSING_TRUST = 0.3

# Multiword expressions
FLEXIBILITIES = ("fixed", "semi-fixed", "flexible")
FLEXIBILITY = "semi-fixed"
# An entry raises F if it is right more often than half of F, which is near 0.5 here.
MIN_PRECISION = 0.25
RANKING_MEASURES = ("llr", "pmi", "count")
RANKING_MEASURE = "llr"
RANKING_ATTRIBUTE = "lemma"
RANKING_MIN_COUNT = 2
RANKING_BACKGROUNDS = ("corpus", "matches")
RANKING_BACKGROUND = "corpus"
# How a Grew request reads labels. The first is the default, and suits UD as well.
GREW_CONFIGS = ("sud", "ud")
