"""One of Grew's requests as a query, whose matches are Grew's matchings."""

from collections.abc import Collection

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Definitions, Key
from arcwise.logic.language.errors import Text
from arcwise.logic.language.grew.keys import KeyTranslator
from arcwise.logic.language.grew.translation import Translation
from arcwise.logic.language.printer import printed
from arcwise.logic.language.simplify import simplify
from arcwise.query.hits import Hits, Query
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard


class GrewQuery(Query):
    """A request, which is translated into a formula and then runs as any other does.

    The formula trusts that the data is as UD has it: with no cycle, for one thing. In a shard where
    that is not so, a longer one takes its place.

    Args:
        request: Its text.
        columns: The columns that the data has.
        defined: The definitions that keys in our own language may use.
        splits_deep: Whether `@` in a label starts its `deep` feature, as in SUD.
    """

    def __init__(
        self,
        request: Text,
        columns: Collection[str] = (),
        defined: Definitions | None = None,
        *,
        splits_deep: bool = True,
    ) -> None:
        translation = Translation(request, splits_deep=splits_deep, trusts_data=True)
        super().__init__(translation.formula, columns, defined, empty_nodes=True, every_way=True)
        self.text = request.content
        self.typed = translation.expected()
        self.names = translation.names
        self.grew_key = self._clustering_key
        self._request = request
        self._splits_deep = splits_deep
        self._fault = simplify(translation.fault)
        self._trusts_no_cycle = translation.context.trusts_no_cycle
        attributes = (node for node in self.written.walk() if isinstance(node, s.Attribute))
        self._reads_misc = any(attribute.key.startswith("misc.") for attribute in attributes)

    @property
    def formula(self) -> str:
        """The formula as text."""
        return printed(self.written)

    @lazy
    def _for_any_data(self) -> Query:
        query = Query(self._thorough().formula, empty_nodes=True, every_way=True)
        query.names = self.names
        return query

    def _thorough(self) -> Translation:
        return Translation(self._request, splits_deep=self._splits_deep, trusts_data=False)

    def run(self, shard: Shard, checker: Checker | None = None) -> Hits:
        checker = checker or Checker(shard)
        if self._is_unusual(checker):
            return self._for_any_data.run(shard, checker)
        return super().run(shard, checker)

    def _is_unusual(self, checker: Checker) -> bool:
        if self._trusts_no_cycle and checker.geometry.has_cycles:
            return True
        if self._reads_misc and _may_have_bare_item(checker.shard):
            return True
        return self._fault is not s.FALSE and bool(checker.truth(self._fault).any())

    def _clustering_key(self, text: str) -> Key | None:
        return KeyTranslator(Text(text), self._thorough()).key()

    def cautions(self) -> list[Diagnostic]:
        if "parseme_mwe" not in self.columns:
            return []
        message = "Grew can give each expression of a .cupt file a node, but this request sees none"
        return [Diagnostic("likely-slip", message)]


def _may_have_bare_item(shard: Shard) -> bool:
    """False if every item of MISC has a value."""
    items = shard.attributes.items("misc")
    has_no_value = items.values.start == items.values.end
    # The first owner is the absent column, `_`.
    return bool((has_no_value & (items.owner != 0)).any())
