"""What a run has to say beside its result."""

from typing import NamedTuple


class Diagnostic(NamedTuple):
    """A warning or a note. Tell its kind by `code`, since the wording may change.

    Attributes:
        code: The kind, such as `absent-value`. `docs/workflows.md` lists them.
        message: A sentence for the user.
        level: `warning` if the result may not be what was meant, and otherwise `note`.

    >>> project = arcwise.Project.open("examples")
    >>> (diagnostic,) = arcwise.workflows.count(project, "<nsbuj>").diagnostics
    >>> diagnostic.code, diagnostic.level
    ('absent-value', 'warning')
    """

    code: str
    message: str
    level: str = "warning"

    @classmethod
    def note(cls, code: str, message: str) -> "Diagnostic":
        """A diagnostic that only informs.

        Args:
            code: The kind.
            message: A sentence for the user.

        >>> arcwise.Diagnostic.note("skipped", "skipped 1 malformed sentence").level
        'note'
        """
        return cls(code, message, "note")
