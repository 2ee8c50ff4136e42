"""Respell the parts of a schema that Ajv would judge wrongly."""

import copy

from referencing.jsonschema import DRAFT202012

from wirepact.model import Json


def for_ajv(schema: Json) -> Json:
    schema = copy.deepcopy(schema)
    parts = _subschemas(schema)
    keywords = {keyword for each in parts for keyword in each}
    if {"unevaluatedItems", "contains"} <= keywords:
        # Ajv takes `contains` to evaluate every item, and no spelling mends that.
        return {"x-unsupported": "`unevaluatedItems` together with `contains`"}
    for each in parts:
        _respell_proto(each)
        _respell_array(each)
        if "if" in each and keywords & {"unevaluatedItems", "unevaluatedProperties"}:
            _respell_conditional(each)
    return schema


def _subschemas(root: Json) -> list[dict[str, Json]]:
    found = [root]
    for schema in found:
        if isinstance(schema, dict):
            dispatch = schema.get("x-dispatch", {})
            found += DRAFT202012.subresources_of(schema)
            found += [each for _, each in dispatch.get("cases", ())]
            found.append(dispatch.get("otherwise"))
    return [each for each in found if isinstance(each, dict)]


def _respell_proto(schema: dict[str, Json]) -> None:
    """Ajv skips a property or a pattern that is spelt `__proto__`."""
    for keyword, pattern in (
        ("patternProperties", "(?:__proto__)"),
        ("properties", "^__proto__$"),
    ):
        if "__proto__" in schema.get(keyword, ()):
            patterns = schema.setdefault("patternProperties", {})
            while pattern in patterns:
                pattern = f"(?:{pattern})"
            patterns[pattern] = schema[keyword].pop("__proto__")


def _respell_array(schema: dict[str, Json]) -> None:
    """Where an array has no item to test, Ajv goes on with an unset or a stale verdict."""
    if "contains" in schema and schema.get("minContains", 1):
        schema["minItems"] = max(schema.get("minItems", 0), 1)
    prefix = schema.get("prefixItems", ())
    if len(prefix) > schema.get("minItems", 0):
        schema.setdefault("allOf", []).append({"prefixItems": prefix})
        schema["prefixItems"] = [True] * len(prefix)


def _respell_conditional(schema: dict[str, Json]) -> None:
    """Ajv counts what a failed `if` evaluated, and not what a lone one did."""
    test = schema.pop("if")
    holds = {"allOf": [test, schema.pop("then", True)]}
    fails = {"allOf": [{"not": test}, schema.pop("else", True)]}
    schema.setdefault("allOf", []).append({"anyOf": [holds, fails]})
