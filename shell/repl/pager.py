"""Shows matches, or any other long list, a page at a time."""

import math
from collections.abc import Iterable

from arcwise.display.text import paint
from arcwise.query.concordance import citations, concordance
from arcwise.query.fitted_concordance import FittedConcordance
from arcwise.query.held_matches import HeldMatches
from arcwise.shell.terminal import Output
from arcwise.treebank.errors import ArcwiseError

NO_RESULT = "there is no result yet; type a formula first, such as VERB & <obj>"
MOST_MATCHES_ON_A_PAGE = 20
# A line of a table or a diff is quicker to read than a match, so a page holds more of them.
_LINES_FOR_A_MATCH = 3


class Pager:
    """Remembers what is being paged, and which page is shown.

    Attributes:
        page_size: How many matches a page has.
        width: That of the screen, or 0 if it is not known.
        page: The page that was shown last, from 0.
    """

    def __init__(self, output: Output) -> None:
        self.page_size = MOST_MATCHES_ON_A_PAGE
        self.width = 0
        self.page = 0
        self._output = output
        self._content: HeldMatches | list[str] | None = None

    @property
    def first_match(self) -> int:
        """The position of the first match on the screen; or 0, if something else is there."""
        if isinstance(self._content, HeldMatches):
            return self.page * self.page_size
        return 0

    def hold(self, content: HeldMatches | list[str] | None) -> None:
        """Makes this what `.more` and `.page` go through, without showing it."""
        self._content = content
        self.page = 0

    def show_matches(self, matches: HeldMatches) -> None:
        self.hold(matches)
        self.turn_to(0)

    def show_lines(self, lines: Iterable[str]) -> None:
        self.hold(list(lines))
        self.turn_to(0)

    def turn_to(self, page: int) -> None:
        content = self._content
        if content is None:
            raise ArcwiseError(NO_RESULT)
        size = self.page_size
        if isinstance(content, list):
            size *= _LINES_FOR_A_MATCH
        pages = math.ceil(len(content) / size)
        if not 0 <= page < max(pages, 1):
            raise ArcwiseError(f"there is no such page; there are {pages:,}")
        self.page = page
        shown = range(len(content))[page * size : (page + 1) * size]
        if isinstance(content, list):
            self._output.lines(content[shown.start : shown.stop])
        elif shown:
            self._output.lines(self._numbered(content.take(shown), shown))
        if pages > 1:
            footer = f"page {page + 1:,} of {pages:,}; .more for the next"
            self._output.lines([paint(footer, "dim", self._output.colour)])

    def _numbered(self, matches: HeldMatches, positions: range) -> list[str]:
        """The sentence id and the match, with as much context as the screen has room for."""
        digits = len(str(positions.stop))
        numbers = [f"{position + 1:>{digits}}  " for position in positions]
        screen = self.width or self._output.width
        room = max(screen - len(numbers[0]), 1) if screen else None
        cited = [each for hits in matches.parts for each in citations(hits, (), None, room)]
        colour = self._output.colour
        if room:
            lines = FittedConcordance(room, None, colour, with_places=False).lines(cited)
        else:
            lines = concordance(cited, None, colour, with_places=False)
        return [number + line for number, line in zip(numbers, lines, strict=True)]
