"""Find the changes in what a schema says only for people."""

from collections.abc import Hashable, Iterator, Sequence

from wirepact import model as m
from wirepact.breaking.changes import Change
from wirepact.compare import Pair
from wirepact.shapes import json_key, shape_children, static, walk


def documentation_changes(pairs: Sequence[Pair]) -> Iterator[Change]:
    for old, new in pairs:
        before, after = _parts(old), _parts(new)
        for key in (key for key in after if key in before):
            was, now = before[key], after[key]
            if now[0].deprecated and not was[0].deprecated:
                yield Change(
                    subject=new.name, path=key, message="It is now deprecated."
                )
            elif _words(*was) != _words(*now):
                message = "Its documentation changed."
                yield Change(
                    subject=new.name, path=key, message=message, is_documentation=True
                )


def _parts(definition: m.Definition) -> dict[str, tuple[m.Notes, m.Type]]:
    """Each field by its key, and the type itself under no key."""
    own = definition.type
    body = own if isinstance(own, m.Ref) else static(own)
    fields = body.fields if isinstance(body, m.Object) else ()
    itself = (definition.notes, m.Nothing() if fields else own)
    return {each.key: (each.notes, each.type) for each in fields} | {"": itself}


def _words(notes: m.Notes, node: m.Type) -> Hashable:
    inner = walk(
        [node], lambda each: () if isinstance(each, m.Ref) else shape_children(each)
    )
    formats = {each.format for each in inner if isinstance(each, m.String)} - {None}
    values = json_key([list(notes.examples), list(notes.default)])
    return notes.description, notes.deprecated, values, frozenset(formats)
