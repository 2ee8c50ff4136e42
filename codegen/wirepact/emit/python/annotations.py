"""Have datamodel-code-generator write the dataclasses, and check what it wrote.

It gets a flat schema in which every name is final and every choice is spelt out,
because on its own it numbers classes, drops wire names and merges absent with null.
"""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wirepact import model as m
from wirepact import shapes
from wirepact.emit.python.forms import (
    EXTRA,
    Attribute,
    Forms,
    is_closed,
    is_nothing,
    tuple_lengths,
)
from wirepact.errors import WirepactError
from wirepact.generator import Start
from wirepact.model import Json

# Stands for `tuple[()]`, which a schema cannot ask for.
EMPTY_TUPLE = "empty_tuple"
_SCALARS = {m.Null: "null", m.Boolean: "boolean", m.String: "string"}


@dataclass(frozen=True)
class Declarations:
    classes: dict[m.Definition, dict[str, ast.AnnAssign]]
    aliases: dict[m.Definition, ast.expr]


def declare(forms: Forms, start: Start) -> Callable[[], Declarations]:
    """Set the generator going. The function that this returns waits for it."""
    # The generator renames a class that shares its name with a type that it imports,
    # so each goes by a stand-in. No contract type starts with a small letter.
    keys = {each: f"shape{index}" for index, each in enumerate(forms.classes.values())}
    schemas = {keys[each]: _class(body, forms) for body, each in forms.classes.items()}
    # Aliases go as the fields of one class: their order and quoting depend on the
    # split into modules, which the generator does not see.
    aliases = {
        each: f"alias{index}"
        for index, each in enumerate(forms.contract.definitions.values())
        if each not in keys
    }
    bodies = {key: _flat(each.type) for each, key in aliases.items()}
    schemas["aliases"] = {"type": "object", "properties": bodies, "required": [*bodies]}
    wait = start(schemas)
    return lambda: _checked(ast.parse(wait()), schemas, keys, aliases)


def _checked(
    tree: ast.Module,
    schemas: dict[str, Json],
    keys: dict[m.Definition, str],
    aliases: dict[m.Definition, str],
) -> Declarations:
    written = {each.name: each for each in tree.body if isinstance(each, ast.ClassDef)}
    fields = {key: _fields_of(each) for key, each in written.items()}
    for definition, key in (keys | dict.fromkeys([*aliases][:1], "aliases")).items():
        if fields.get(key, {}).keys() != schemas[key]["properties"].keys():
            raise WirepactError(
                f"datamodel-code-generator did not keep the fields of {definition.name}.",
                remedy="Please report this, with the schema.",
                file=definition.at.file,
                line=definition.at.line,
            )
    return Declarations(
        {each: fields.get(key, {}) for each, key in keys.items()},
        {each: fields["aliases"][key].annotation for each, key in aliases.items()},
    )


def _fields_of(written: ast.ClassDef) -> dict[str, ast.AnnAssign]:
    return {
        each.target.id: each
        for each in written.body
        if isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Name)
    }


def _class(body: m.Object, forms: Forms) -> Json:
    properties = {each.name: _attribute(each) for each in forms.attributes[body]}
    if not is_closed(body):
        properties[EXTRA] = _mapping(body) | {"default": {}}
    required = [name for name, each in properties.items() if "default" not in each]
    return {"type": "object", "properties": properties, "required": required}


def _attribute(attribute: Attribute) -> Json:
    field = attribute.field
    if not field.required:
        if attribute.absent == "None":
            return _either([_flat(field.type), {"type": "null"}]) | {"default": None}
        # JSON has no such default, so `modules` adds it.
        schema = _flat(field.type)
        return _either([schema, _named("Unset")]) if schema else schema
    match shapes.literals(field.type):
        case [str() | int() as tag]:
            return {"enum": [tag], "default": tag}
    return _flat(field.type)


def _named(name: str) -> Json:
    return {"type": "object", "customTypePath": f"contract.{name}"}


def _flat(node: m.Type) -> Json:
    match node:
        case m.Ref():
            return _named(node.definition.name)
        case m.Refined():
            return _flat(node.base)
        case m.Union():
            return _either([_flat(arm) for arm in node.arms])
        case m.Enum():
            return _either(map(_literal, node.values))
        case m.Number():
            return {"type": "integer" if node.integer else "number"}
        case m.Null() | m.Boolean() | m.String():
            return {"type": _SCALARS[type(node)]}
        case m.Object():
            return _mapping(node)
        case m.Array():
            return _array(node)
        case m.Nothing():
            return _named("Never")
    return {}


def _literal(value: Json) -> Json:
    if isinstance(value, str | int):
        return {"enum": [value]}
    if isinstance(value, dict):
        return {"type": "object", "additionalProperties": {}}
    if isinstance(value, list):
        return {"type": "array", "items": {}}
    return {"type": shapes.kind_of(value)}


def _either(schemas: Iterable[Json]) -> Json:
    flat = [arm for each in schemas for arm in each.get("anyOf", [each])]
    values = {repr(v): v for each in flat for v in each.get("enum", ())}
    merged = {"enum": list(values.values())}
    arms = list({"" if "enum" in s else repr(s): s for s in flat}.values())
    arms = [merged if "enum" in each else each for each in arms]
    if len(arms) == 1:
        return arms[0]
    return {"anyOf": arms} if arms else _named("Never")


def _mapping(node: m.Object) -> Json:
    values = [_flat(each.type) for each in node.extras if not is_nothing(each.type)]
    if not any(each.pattern is None for each in node.extras):
        values.append({})
    return {"type": "object", "additionalProperties": _either(values)}


def _array(node: m.Array) -> Json:
    if lengths := tuple_lengths(node):
        return _either(
            (
                {
                    "type": "array",
                    "prefixItems": [_flat(each) for each in node.prefix[:length]],
                    "minItems": length,
                    "maxItems": length,
                }
                if length
                else _named(EMPTY_TUPLE)
            )
            for length in lengths
        )
    items = (each for each in (*node.prefix, node.items) if not is_nothing(each))
    return {"type": "array", "items": _either(map(_flat, items))}
