"""The Python form of each type, which the classes and the codecs must agree on."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from wirepact import model as m
from wirepact import names, shapes

EXTRA = "extra"
_MOST_TUPLE_LENGTHS = 4


@dataclass(frozen=True)
class Attribute:
    name: str
    field: m.Field

    @cached_property
    def absent(self) -> str:
        """What an optional field holds when its key is left out."""
        return "UNSET" if "null" in shapes.kinds(self.field.type) else "None"


class Forms:
    def __init__(self, contract: m.Contract) -> None:
        self.contract = contract
        self.classes: dict[m.Object, m.Definition] = {}
        for definition in contract.definitions.values():
            body = definition.type
            while isinstance(body, m.Refined):
                body = body.base
            if isinstance(body, m.Object) and body.fields:
                self.classes[body] = definition
        self.attributes = {body: self._attributes(body) for body in self.classes}

    def _attributes(self, body: m.Object) -> list[Attribute]:
        # A name in a class body hides the type of that name from later annotations.
        taken = {
            EXTRA,
            "mro",  # Every class has one, which `dataclass` would take for a default.
            *names.RESERVED_IN_PYTHON - {"codecs", "operations", "annotations"},
        }
        rivals = defaultdict(list)
        for field in body.fields:
            if field.required or not isinstance(shapes.resolve(field.type), m.Nothing):
                rivals[_attribute_name(field.key)].append(field)
        chosen: dict[m.Field, str] = {}
        for name, group in rivals.items():
            exact = [each for each in group if each.key == name]
            winners = exact or (group if len(group) == 1 else [])
            if winners and name not in taken and name not in self.contract.definitions:
                chosen[winners[0]] = name
        taken.update(chosen.values())
        for name, group in rivals.items():
            for field in (each for each in group if each not in chosen):
                candidates = [f"{name}_"]
                if len(group) > 1 and field.key != name:
                    # Keys that differ only in spelling keep the difference.
                    keeps = names.is_portable(field.key)
                    spelt = _attribute_name(names.spelt_out(field.key))
                    candidates = [field.key if keeps else spelt, f"{spelt}_"]
                types = {
                    each for each in candidates if each in self.contract.definitions
                }
                chosen[field] = names.first_free(candidates, taken | types, field.key)
                taken.add(chosen[field])
        return [Attribute(chosen[each], each) for each in body.fields if each in chosen]


def _attribute_name(key: str) -> str:
    name = names.snake_case(key) or "empty"
    return name if names.starts_with_letter(name) else f"field_{name}"


def is_nothing(node: m.Type) -> bool:
    return isinstance(shapes.resolve(node), m.Nothing)


def is_closed(node: m.Object) -> bool:
    """Whether no undeclared key can be present."""
    return any(
        each.pattern is None and not each.unless and is_nothing(each.type)
        for each in node.extras
    )


def tuple_lengths(node: m.Array) -> range | None:
    """The lengths of an array that is a tuple in Python. Any other is a list."""
    longest = len(node.prefix)
    if node.max_items is not None and node.max_items <= longest:
        longest = node.max_items
    elif not is_nothing(node.items):
        return None
    lengths = range(node.min_items, longest + 1)
    return lengths if node.prefix and 0 < len(lengths) <= _MOST_TUPLE_LENGTHS else None
