"""Find the rules for the keys and items that a schema does not name."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from wirepact import patterns
from wirepact.schema.conjunctions import Conjunctions
from wirepact.schema.graph import Schema

_EVALUATING_KEYS = (
    "properties",
    "patternProperties",
    "additionalProperties",
    "unevaluatedProperties",
)
_EVALUATING_ITEMS = ("prefixItems", "items", "contains", "unevaluatedItems")


@dataclass
class Rest:
    """A rule for the keys that one schema does not name."""

    schema: Schema
    spared: Mapping[str, object] = field(default_factory=dict)
    pattern: str | None = None
    unless: tuple[str, ...] = ()

    def takes(self, key: str) -> bool:
        return (
            key not in self.spared
            and (self.pattern is None or patterns.matches(self.pattern, key))
            and not any(patterns.matches(each, key) for each in self.unless)
        )


class Leftovers:
    def __init__(self, conjunctions: Conjunctions) -> None:
        self._conjunctions = conjunctions

    def left_to_the_value(self, schema: Schema) -> str | None:
        """The `unevaluated*` keyword, if any, whose reach depends on the value."""
        for words in (_EVALUATING_KEYS, _EVALUATING_ITEMS):
            if self._evaluators(schema, words) is None:
                return words[-1]
        return None

    def item_rule(self, schema: Schema) -> tuple[int, Schema] | None:
        """The schema of the further items, with the index where they start."""
        if rest := schema.words.get("items"):
            return len(schema.words.get("prefixItems", ())), rest
        if seen := self._evaluators(schema, _EVALUATING_ITEMS):
            start = max(len(each.words.get("prefixItems", ())) for each in seen)
            return start, schema.words["unevaluatedItems"]
        return None

    def key_rules(self, schema: Schema) -> list[Rest]:
        words = schema.words
        keyed = words.get("patternProperties", {})
        rules = [Rest(each, pattern=pattern) for pattern, each in keyed.items()]
        if rest := words.get("additionalProperties"):
            rules.append(Rest(rest, words.get("properties", {}), unless=tuple(keyed)))
        elif seen := self._evaluators(schema, _EVALUATING_KEYS):
            spared = {k: None for s in seen for k in s.words.get("properties", ())}
            unless = {
                p: None for s in seen for p in s.words.get("patternProperties", ())
            }
            rules.append(
                Rest(words["unevaluatedProperties"], spared, None, tuple(unless))
            )
        return rules

    def _evaluators(
        self, schema: Schema, words: tuple[str, ...]
    ) -> list[Schema] | None:
        """The schemas that decide what is left for an `unevaluated*` keyword.

        Empty where nothing is left to check, and None where the value decides.
        """
        keyword = words[-1]
        if keyword not in schema.words:
            return []
        takes_all = "items" if keyword == "unevaluatedItems" else "additionalProperties"
        members = self._conjunctions.of(schema).members
        if any(
            takes_all in s.words or (keyword in s.words and s is not schema)
            for s in members
        ):
            return []
        seen = self._conjunctions.always_evaluating(schema, words)
        if seen is None or any(
            "contains" in s.words and "contains" in words for s in seen
        ):
            return None if self._conjunctions.of(schema.words[keyword]).parts else []
        return seen
