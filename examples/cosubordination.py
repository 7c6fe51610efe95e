"""How much non-projectivity does each analysis of Scottish Gaelic cosubordination cost?

Usage: python cosubordination.py TREEBANK...
"""

import sys
import warnings
from pathlib import Path

import arcwise

# A small treebank lacks some of the tags that the definitions name.
warnings.simplefilter("ignore", arcwise.ArcwiseWarning)

LAYOUT = "{:16} {:>8} {:>15} {:>14} {:>19}"
NEAREST_SUBJECT = Path(__file__).with_name("nearest-subject.rules")

try:
    released = arcwise.load(sys.argv[1:])
except arcwise.ArcwiseError as error:
    sys.exit(f"error: {error}")
definitions = arcwise.Rules("cosubordination")

print(LAYOUT.format("analysis", "clauses", "non-projective", "all such arcs", "sentences with one"))
for analysis, clause, bank in [
    ("released", "cosubordinate", released),
    ("elliptical", "elliptical", released.repair("cosub-elliptical")),
    ("depictive", "depictive", released.repair("cosub-depictive")),
    ("nearest-subject", "depictive", released.repair(NEAREST_SUBJECT)),
]:
    formulas = (
        clause,
        f"{clause} & nonprojective",
        "nonprojective",
        "id=1 & somewhere nonprojective",
    )
    print(LAYOUT.format(analysis, *(len(bank.query(f, rules=definitions)) for f in formulas)))
