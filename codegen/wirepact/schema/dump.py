"""Write the model back as JSON Schema 2020-12."""

from collections.abc import Callable

from wirepact import model as m
from wirepact import patterns
from wirepact.model import Json
from wirepact.recursion import deep_recursion
from wirepact.schema.keywords import CURRENT


def to_schema(node: m.Type) -> Json:
    """A self-contained schema that accepts the same values."""
    keys: dict[m.Definition, str] = {}
    pending: list[m.Definition] = []

    def refer(definition: m.Definition) -> Json:
        if definition not in keys:
            # Not the name: one type may reach definitions of two contracts.
            keys[definition] = f"type{len(keys)}"
            pending.append(definition)
        return {"$ref": f"#/$defs/{keys[definition]}"}

    writer = SchemaWriter(refer, notes=False)
    with deep_recursion():
        root = writer.write(node)
        definitions = {keys[each]: writer.write(each.type) for each in pending}
    definitions |= writer.opaque_definitions
    return {"$schema": CURRENT.uri, "allOf": [root], "$defs": definitions}


class SchemaWriter:
    """`refer` gives the schema that stands for a definition: a `$ref`, or its body."""

    def __init__(self, refer: Callable[[m.Definition], Json], notes: bool) -> None:
        self.refer = refer
        self.notes = notes
        self.opaque_definitions: dict[str, Json] = (
            {}
        )  # They belong in the root `$defs`.

    def write(self, node: m.Type) -> Json:
        match node:
            case m.Anything():
                return {}
            case m.Nothing() | m.Unsendable():
                return False
            case m.Null():
                return {"type": "null"}
            case m.Boolean():
                return {"type": "boolean"}
            case m.Enum(values=(value,)):
                return {"const": value}
            case m.Enum():
                return {"enum": list(node.values)}
            case m.Number():
                return self._number(node)
            case m.String():
                return self._string(node)
            case m.Array():
                return self._array(node)
            case m.Object():
                return self._object(node)
            case m.Union():
                arms = [self.write(arm) for arm in node.arms]
                return {"oneOf" if node.exclusive else "anyOf": arms} if arms else False
            case m.Refined():
                return {"allOf": [self.write(n) for n in (node.base, *node.conditions)]}
            case m.Not():
                return {"not": self.write(node.type)}
            case m.Conditional():
                parts = {"if": node.test, "then": node.then, "else": node.otherwise}
                return {word: self.write(part) for word, part in parts.items()}
            case m.MaxBytes():
                return {"x-max-bytes": node.limit}
            case m.Opaque():
                return self._opaque(node)
            case m.Ref():
                return self.refer(node.definition)

    def annotated(self, schema: Json, notes: m.Notes) -> Json:
        """The schema with its notes, where this writer keeps them."""
        lead = _present(description=notes.description or None)
        rest = _present(deprecated=notes.deprecated or None)
        rest |= {"default": notes.default[0]} if notes.default else {}
        rest |= _present(examples=list(notes.examples) or None)
        if not (self.notes and (lead or rest)):
            return schema
        return lead | ({"not": {}} if schema is False else schema) | rest

    def _number(self, node: m.Number) -> Json:
        schema = _present(
            type="integer" if node.integer else "number",
            minimum=node.minimum,
            maximum=node.maximum,
            exclusiveMinimum=node.exclusive_minimum,
            exclusiveMaximum=node.exclusive_maximum,
        )
        return _with_all(schema, [{"multipleOf": step} for step in node.multiple_of])

    def _string(self, node: m.String) -> Json:
        schema = _present(
            type="string",
            minLength=node.min_length or None,
            maxLength=node.max_length,
            format=node.format if self.notes else None,
        )
        each = [{"pattern": patterns.to_unicode_mode(text)} for text in node.patterns]
        return _with_all(schema, each)

    def _array(self, node: m.Array) -> Json:
        items = self.write(node.items)
        schema = _present(
            type="array",
            prefixItems=[self.write(each) for each in node.prefix] or None,
            items=None if items == {} else items,
            minItems=node.min_items or None,
            maxItems=node.max_items,
            uniqueItems=node.unique or None,
        )
        contains = [
            _present(
                contains=self.write(each.type),
                minContains=None if each.minimum == 1 else each.minimum,
                maxContains=each.maximum,
            )
            for each in node.contains
        ]
        return _with_all(schema, contains)

    def _object(self, node: m.Object) -> Json:
        fields = {
            f.key: self.annotated(self.write(f.type), f.notes) for f in node.fields
        }
        schema = _present(
            type="object",
            properties=fields or None,
            required=[each.key for each in node.fields if each.required] or None,
            propertyNames=node.keys and self.write(node.keys),
            minProperties=node.min_properties or None,
            maxProperties=node.max_properties,
        )
        rules = []
        for extra in node.extras:
            value = self.write(extra.type)
            value = True if value == {} else value
            unless = dict.fromkeys(map(patterns.to_unicode_mode, extra.unless), True)
            if extra.pattern is None:
                rule = _present(
                    patternProperties=unless or None, additionalProperties=value
                )
            else:
                # `patternProperties` would reach the declared keys that match, too.
                spared = "".join(
                    f"(?!{_exactly(key)}$)"
                    for key in fields
                    if patterns.matches(extra.pattern, key)
                ) + "".join(f"(?![\\s\\S]*(?:{each}))" for each in unless)
                pattern = patterns.to_unicode_mode(extra.pattern)
                pattern = f"^{spared}[\\s\\S]*?(?:{pattern})" if spared else pattern
                rule = {"patternProperties": {pattern: value}}
            rules.append(rule)
        if len(rules) > 1:
            declared = dict.fromkeys(fields, True)
            return schema | {
                "allOf": [{"properties": declared} | each for each in rules]
            }
        return _with_all(schema, rules)

    def _opaque(self, node: m.Opaque) -> Json:
        key = f"opaque{len(self.opaque_definitions)}"

        def moved(value: Json) -> Json:
            if isinstance(value, list):
                return [moved(each) for each in value]
            if not isinstance(value, dict):
                return value
            target = value.get("$ref")
            members = {name: moved(each) for name, each in value.items()}
            if isinstance(target, str) and target.startswith("#/$defs/part"):
                members["$ref"] = f"#/$defs/{key}{target[1:]}"
            return members

        self.opaque_definitions[key] = moved(node.schema)
        return {"$ref": f"#/$defs/{key}"}


def _exactly(text: str) -> str:
    return "".join(f"\\{each}" if each in "^$\\.*+?()[]{}|" else each for each in text)


def _present(**members: Json) -> dict[str, Json]:
    return {word: value for word, value in members.items() if value is not None}


def _with_all(schema: dict[str, Json], parts: list[dict[str, Json]]) -> Json:
    if len(parts) > 1:
        return schema | {"allOf": parts}
    return schema | parts[0] if parts else schema
