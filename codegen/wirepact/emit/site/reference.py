"""What the page of one contract shows, as the templates ask for it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import getitem

from markupsafe import Markup

from wirepact import model as m
from wirepact import shapes
from wirepact.emit.site.markup import summary
from wirepact.emit.site.phrases import Phrases, link
from wirepact.emit.typescript import declaration_of


@dataclass(frozen=True)
class Section:
    """One named type. At most one of `fields` and `arms` has entries."""

    definition: m.Definition
    label: str
    kind: Markup | None  # Where neither table says it.
    constraints: list[Markup]
    fields: tuple[m.Field, ...]
    arms: list[tuple[m.Type, str]]  # Each with a description, as Markdown.
    users: list[Markup]
    python: str
    typescript: str


@dataclass(frozen=True)
class Topic:
    """The types of one schema file."""

    title: str
    description: str
    definitions: list[m.Definition]


@dataclass(frozen=True)
class Reference:
    contract: m.Contract
    python_module: str
    python_forms: Mapping[str, str]
    bundle_name: str
    bundle: bytes

    @property
    def page(self) -> str:
        return f"reference/{self.contract.name}.html"

    @property
    def bundle_path(self) -> str:
        return f"bundles/{self.bundle_name}"

    @cached_property
    def anchors(self) -> frozenset[str]:
        return frozenset([*self.contract.definitions, *self.contract.constants])

    @property
    def phrases(self) -> Phrases:
        """A new one each time, so that each phrase can be read by itself."""
        return Phrases(self.contract.definitions)

    @cached_property
    def topics(self) -> list[Topic]:
        by_module = defaultdict(list)
        for definition in self.contract.definitions.values():
            by_module[definition.module].append(definition)
        return [
            _topic(definitions, self._documents.get(definitions[0].at.file))
            for definitions in by_module.values()
        ]

    def section(self, definition: m.Definition) -> Section:
        node = definition.type
        base = _unrefined(node)
        fields = base.fields if isinstance(base, m.Object) else ()
        arms = _described_arms(base, self._value_descriptions(definition))
        return Section(
            definition=definition,
            label=_label(base),
            kind=None if fields or arms else self.phrases.kind(node),
            constraints=self.phrases.constraints(node),
            fields=fields,
            arms=arms,
            users=list(self._users[definition]),
            python=self.python_forms.get(definition.name, ""),
            typescript=declaration_of(definition).rstrip(),
        )

    def search_entries(self) -> Iterator[tuple[str, str, str, str]]:
        """The name, kind, anchor and summary of all that a search can find."""
        operations = self.contract.operations
        for method in operations.methods:
            yield method.name, "method", anchor(method), summary(method.description)
        for route in operations.routes:
            yield title(route), "route", anchor(route), summary(route.description)
        for name, constant in self.contract.constants.items():
            yield name, "constant", name, summary(constant.description)
        for name, definition in self.contract.definitions.items():
            yield name, "type", name, summary(definition.notes.description)
            node = _unrefined(definition.type)
            for field in node.fields if isinstance(node, m.Object) else ():
                place = f"{name}.{field.key}"
                yield place, "field", place, summary(field.notes.description)

    @cached_property
    def _documents(self) -> dict[str, m.Json]:
        return {str(each.path): each.contents for each in self.contract.documents}

    def _value_descriptions(self, definition: m.Definition) -> dict[Hashable, str]:
        """What the schema says of each `const` in a union, which the model leaves out."""
        if definition.pointer is None:
            return {}
        # It may be a boolean or no union, or stand in a metaschema, which has no file.
        with suppress(LookupError, TypeError, AttributeError):
            schema = reduce(
                getitem, definition.pointer, self._documents[definition.at.file]
            )
            return {
                shapes.json_key(arm["const"]): arm["description"]
                for arm in schema.get("oneOf") or schema["anyOf"]
                if isinstance(arm, dict) and arm.keys() >= {"const", "description"}
            }
        return {}

    @cached_property
    def _users(self) -> Mapping[m.Definition | None, dict[Markup, None]]:
        users: dict[m.Definition | None, dict[Markup, None]] = defaultdict(dict)
        operations = self.contract.operations
        for method in operations.methods:
            for used in (method.params, method.result):
                users[used][_operation_link(method)] = None
        for route in operations.routes:
            answered = (each.body or each.events for each in route.answers)
            for used in (route.body, *answered):
                users[used][_operation_link(route)] = None
        for definition in self.contract.definitions.values():
            for merged in definition.merged:
                users[merged][link(definition)] = None
            for node in shapes.walk([definition.type], _within_definition):
                if isinstance(node, m.Ref) and node.definition is not definition:
                    users[node.definition][link(definition)] = None
        return users


def anchor(operation: m.Method | m.Route) -> str:
    # The colon keeps it apart from every type's name.
    return f"{type(operation).__name__.lower()}:{operation.name}"


def title(operation: m.Method | m.Route) -> str:
    if isinstance(operation, m.Route):
        return f"{operation.method} {operation.path}"
    return operation.name


def tags(arm: m.Type) -> list[tuple[str, m.Json]]:
    """The required fields of an arm that have one value, which tell it from others."""
    node = shapes.static(arm)
    return [
        (field.key, values[0])
        for field in (node.fields if isinstance(node, m.Object) else ())
        if field.required and len(values := shapes.literals(field.type) or []) == 1
    ]


def _described_arms(
    node: m.Type, of_values: Mapping[Hashable, str]
) -> list[tuple[m.Type, str]]:
    def rows(arm: m.Type) -> list[tuple[m.Type, str]]:
        match arm:
            case m.Ref():
                return [(arm, arm.definition.notes.description.partition("\n\n")[0])]
            case m.Enum() if of_values:
                return [
                    (m.Enum((value,)), of_values.get(shapes.json_key(value), ""))
                    for value in arm.values
                ]
            case m.Union() if arm is node or not (arm.exclusive or is_exclusive):
                return [row for each in arm.arms for row in rows(each)]
        return [(arm, "")]

    is_exclusive = isinstance(node, m.Union) and node.exclusive
    is_listed = isinstance(node, m.Union) or (isinstance(node, m.Enum) and of_values)
    return rows(node) if is_listed else []


def _topic(definitions: list[m.Definition], root: m.Json) -> Topic:
    # Where the root is a type, its title and description are that type's.
    is_type = any(each.pointer == () for each in definitions)
    said = root if isinstance(root, dict) and not is_type else {}
    name = " / ".join(definitions[0].module).replace("_", " ")
    return Topic(said.get("title", name), said.get("description", ""), definitions)


def _unrefined(node: m.Type) -> m.Type:
    while isinstance(node, m.Refined):
        node = node.base
    return node


def _label(node: m.Type) -> str:
    match node:
        case m.Union():
            return "exactly one of" if node.exclusive else "one of"
        case m.Ref():
            return "alias"
        case m.Anything() | m.Nothing():
            return "value"
    return type(node).__name__.lower()


def _within_definition(node: m.Type) -> list[m.Type]:
    return [] if isinstance(node, m.Ref) else list(shapes.children(node))


def _operation_link(operation: m.Method | m.Route) -> Markup:
    return Markup('<a class="ref" href="#{}">{}</a>').format(
        anchor(operation), title(operation)
    )
