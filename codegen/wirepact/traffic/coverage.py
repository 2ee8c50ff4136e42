"""Remember what the traffic exercised, and say what it never did."""

from collections.abc import Iterable, Iterator

from wirepact import model as m
from wirepact import shapes
from wirepact.traffic.arms import arm_name


class Coverage:
    """Only what the kinds of input that were read could have exercised is expected."""

    def __init__(self) -> None:
        self.methods: dict[str, bool] = {}
        self.routes: dict[str, bool] = {}
        self.types: dict[m.Definition, None] = {}
        self._taken: dict[m.Union, set[m.Type]] = {}

    def taken_arms(self, union: m.Union) -> set[m.Type]:
        """The set in which the union's arms are recorded as values take them."""
        return self._taken.setdefault(union, set())

    def unexercised_methods(self) -> list[str]:
        return [name for name, seen in self.methods.items() if not seen]

    def unexercised_routes(self) -> list[str]:
        return [name for name, seen in self.routes.items() if not seen]

    def unexercised_arms(self) -> dict[str, list[str]]:
        """The names of the arms that no value took, by the place of their union."""
        found: dict[str, list[str]] = {}
        for place, union in _unions(self.types):
            taken = self.taken_arms(union)
            if names := [arm_name(arm) for arm in union.arms if arm not in taken]:
                found.setdefault(place, []).extend(names)
        return found


def is_choice(node: m.Type) -> bool:
    """Whether this is a union worth covering: not just nullable, nor free-form JSON."""
    return (
        isinstance(node, m.Union)
        and sum(shapes.kinds(arm) != {"null"} for arm in node.arms) > 1
        and len(shapes.kinds(node)) < len(shapes.KINDS)
    )


def _unions(roots: Iterable[m.Definition]) -> Iterator[tuple[str, m.Union]]:
    places: dict[m.Type, str] = {}
    for node in shapes.walk(map(m.Ref, roots), shapes.shape_children):
        place = node.definition.name if isinstance(node, m.Ref) else places[node]
        if isinstance(node, m.Union) and is_choice(node):
            yield place, node
        for field in node.fields if isinstance(node, m.Object) else ():
            places.setdefault(field.type, f"{place}.{field.key}")
        within = "[]" if isinstance(node, m.Array | m.Object) else ""
        for child in shapes.shape_children(node):
            places.setdefault(child, place + within)
