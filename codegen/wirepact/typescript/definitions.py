"""Decide which of a mirror's types get a definition, and name each."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from wirepact import model as m
from wirepact.names import first_free, pascal_case, type_name
from wirepact.typescript.comments import notes_of
from wirepact.typescript.exports import Export
from wirepact.typescript.syntax import Kind, Node


class Definitions:
    def __init__(self, exports: Mapping[Export, Node]) -> None:
        """`exports` maps each to the syntax that has its type."""
        self._taken: set[str] = set()
        self._of_declaration: dict[Node, m.Definition] = {}
        self.unfilled: list[tuple[m.Definition, Node, Node]] = []
        """Those still to lower, with the syntax that has the type and the declaration.

        It grows as they are lowered.
        """
        made = {}
        # A name that can stay as it is goes first, and a renamed re-export last.
        for export in sorted(exports, key=_is_renamed):
            made[export] = definition = self._new(export.name, export.declarations[0])
            first = self._of_declaration.setdefault(exports[export], definition)
            if first is definition:
                self.unfilled.append(
                    (definition, exports[export], export.declarations[0])
                )
            else:
                definition.type = m.Ref(first, at=definition.at)
        self.exported = {made[each].name: made[each] for each in exports}

    def of(self, declaration: Node) -> m.Definition:
        if not (definition := self._of_declaration.get(declaration)):
            definition = self.inner(_qualified_name(declaration), declaration)
            self._of_declaration[declaration] = definition
            self.unfilled.append((definition, declaration, declaration))
        return definition

    def known(self, declaration: Node | None) -> m.Definition | None:
        return self._of_declaration.get(declaration) if declaration else None

    def inner(self, spelling: str, node: Node) -> m.Definition:
        definition = self._new(spelling, node)
        definition.inline = True
        return definition

    def _new(self, spelling: str, node: Node) -> m.Definition:
        plain = type_name(spelling.replace(".", "_"))
        file = pascal_case(Path(node.file.name).name.partition(".")[0] or "file")
        name = first_free(
            [plain, type_name(file + plain)], self._taken, spelling + file
        )
        self._taken.add(name)
        return m.Definition(
            name,
            at=(node.part("name") or node).at,
            notes=notes_of(node),
            declared_name="" if name == spelling else spelling,
        )


def _is_renamed(export: Export) -> tuple[bool, bool]:
    return (
        type_name(export.name) != export.name,
        export.name != _qualified_name(export.declarations[0]),
    )


def _qualified_name(declaration: Node) -> str:
    holders = (n for n in declaration.ancestors() if n.kind == Kind.NAMESPACE)
    names: Iterable[Node | None] = (n.part("name") for n in (declaration, *holders))
    words = [each.text for each in names if each and each.kind == Kind.IDENTIFIER]
    return ".".join(each for each in reversed(words) if each != "global")
