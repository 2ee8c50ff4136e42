"""Check a document against its draft's metaschema."""

from collections.abc import Iterator

from wirepact.jsonfiles import Pointer
from wirepact.model import Json
from wirepact.schema import keywords


def first_fault(contents: Json, draft: keywords.Draft) -> tuple[Pointer, str] | None:
    """The place and the cause, if the document is not a schema."""
    for pointer, part in _parts(contents, draft):
        if not _passes_quickly(part):
            from jsonschema.exceptions import best_match
            from jsonschema.validators import validator_for

            checker = validator_for(part)
            if error := best_match(checker(checker.META_SCHEMA).iter_errors(part)):
                place = (*pointer, *error.absolute_path)
                word = next((e for e in place[::-1] if isinstance(e, str)), "")
                if word == "type":
                    types = "object, array, string, number, integer, boolean or null"
                    return (
                        place,
                        f"in `type`, {error.instance!r:.60} is none of {types}",
                    )
                return place, f"in `{word}`, " * bool(word) + error.message[:300]
    return None


def _parts(contents: Json, draft: keywords.Draft) -> Iterator[tuple[Pointer, Json]]:
    if not isinstance(contents, dict):
        yield (), contents
        return
    yield (), contents | {"$schema": draft.uri}
    if draft is keywords.SEVEN and "$defs" in contents:
        # Its metaschema does not look into `$defs`, though people use it there.
        yield (), {"$schema": draft.uri, "definitions": contents["$defs"]}


def _passes_quickly(contents: Json) -> bool:
    # jsonschema words a fault well, but takes a second to pass a large schema.
    import jsonschema_rs

    try:
        return jsonschema_rs.meta.is_valid(contents)
    except (ValueError, jsonschema_rs.ReferencingError):
        return False
