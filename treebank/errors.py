"""The errors that arcwise raises on purpose."""


class ArcwiseError(Exception):
    """Something that the user can put right. The message says what and where.

    Every other error of arcwise is one of these.

    >>> try:
    ...     arcwise.load("absent.conllu")
    ... except arcwise.ArcwiseError as error:
    ...     print(error)
    absent.conllu: no such file or folder
    """


class ReadError(ArcwiseError):
    """A file that cannot be read.

    Attributes:
        file: Its name.
        line: The line at fault, or None if the whole file is.
        cause: What is wrong, without the place.

    >>> try:
    ...     arcwise.Treebank.from_text("1\\tYes\\n")
    ... except arcwise.ReadError as error:
    ...     print(error.line, error.cause)
    1 expected 10 tab-separated columns, found 2
    """

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file = file
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        if self.line is None:
            return f"{self.file}: {self.cause}"
        return f"{self.file}:{self.line}: {self.cause}"


class LimitError(ArcwiseError):
    """Input past one of the limits in `docs/limits.md`.

    >>> issubclass(arcwise.LimitError, arcwise.ArcwiseError)
    True
    """


class Cancelled(ArcwiseError):
    """Work that stopped because its `Cancellation` asked it to.

    >>> execution = arcwise.Execution()
    >>> execution.cancellation.cancel()
    >>> try:
    ...     arcwise.workflows.count(arcwise.Project.open("examples"), "VERB", execution=execution)
    ... except arcwise.Cancelled as error:
    ...     print(error)
    cancelled
    """


class ArcwiseWarning(UserWarning):
    """A result that may not be what was meant, such as a tag that occurs nowhere.

    >>> import warnings
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     matches = arcwise.load("examples").query("<nsbuj>")
    >>> print(caught[0].category.__name__, caught[0].message)
    ArcwiseWarning the relation nsbuj occurs nowhere in the data; did you mean nsubj?
    """


def unwritable(name: str, error: OSError) -> ArcwiseError:
    return ArcwiseError(f"{name}: cannot be written: {error.strerror}")
