"""What every run reports, whatever its rules: malformed lines and stale exceptions."""

from functools import cache

from arcwise.logic.language.ruleset import Rules

UNUSED_WAIVER = "unused-waiver"
UNUSED_BASELINE_ENTRY = "unused-baseline-entry"


@cache
def standing_rules() -> Rules:
    return Rules("standing")
