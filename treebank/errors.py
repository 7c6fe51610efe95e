"""The errors that arcwise raises on purpose."""


class ArcwiseError(Exception):
    """Something that the user can put right. The message says what and where."""


class ReadError(ArcwiseError):
    """A file that cannot be read as a treebank."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file = file
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.cause}"


class LimitError(ArcwiseError):
    """Input past one of the limits in `docs/limits.md`."""


class ArcwiseWarning(UserWarning):
    """A result that may not be what was meant, such as a tag that occurs nowhere."""
