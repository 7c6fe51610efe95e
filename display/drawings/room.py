"""How many diagrams go on one page. More would slow a browser, or fill its memory."""

from arcwise.treebank import limits


class PageRoom:
    """The room that is left on a page. The first diagram always fits.

    Attributes:
        is_full: Whether a diagram has been turned away. All later ones are too.
    """

    def __init__(self) -> None:
        self.is_full = False
        self._diagrams = 0
        self._words = 0

    def admits(self, words: int) -> bool:
        """Whether a further diagram of so many words fits. If so, it takes its room."""
        self._diagrams += 1
        self._words += words
        is_over = self._diagrams > limits.DIAGRAMS or self._words > limits.DIAGRAM_WORDS
        self.is_full = is_over and self._diagrams > 1
        return not self.is_full
