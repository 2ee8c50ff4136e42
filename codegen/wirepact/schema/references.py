"""Follow every reference to its place, reading further local files as needed."""

import os
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit

from referencing import Registry
from referencing.exceptions import Unresolvable

from wirepact.jsonfiles import JsonFile, read_json
from wirepact.model import Json
from wirepact.schema import keywords
from wirepact.schema.sources import Place, Reader, Source, join


class Linker:
    """Reads the sources, and fills in the `links` of all their places."""

    def __init__(self, folder: Path, mapped: Mapping[str, Path]) -> None:
        self.folder = folder
        self.mapped = mapped
        self.reader = Reader()
        self.roots: dict[Source, Place] = {}
        self._registry: Registry[Json] = Registry()
        self._resources: dict[str, Place] = {}
        self._by_contents: dict[int, Place] = {}

    def link(self, sources: list[Source]) -> None:
        for source in sources:
            self._add(source, (self.folder / source.relative_path).as_uri())
        # The list grows as references bring in more files.
        for place in self.reader.places:
            for word in ("$ref", "$dynamicRef"):
                if word in place.members:
                    place.links[word] = self._follow(place, word)

    def _add(self, source: Source, uri: str) -> Place:
        root = self._read(source, source.pointer, source.contents, None, uri)
        self.roots[source] = root
        self._register(uri, root)
        return root

    def _read(
        self,
        source: Source,
        pointer: tuple[str | int, ...],
        contents: Json,
        parent: Place | None,
        base: str,
    ) -> Place:
        start = len(self.reader.places)
        top = self.reader.read(source, pointer, contents, parent, base)
        for place in self.reader.places[start:]:
            if isinstance(place.contents, dict):
                self._by_contents[id(place.contents)] = place
            if not place.parent or place.base != place.parent.base:
                self._register(place.base, place)
        return top

    def _register(self, uri: str, place: Place) -> None:
        if (other := self._resources.setdefault(uri, place)) is not place:
            raise place.error(
                ("$id",),
                f"The `$id` {uri} is also that of {other.source.relative_path}.",
                "Give each schema its own.",
            )
        resource = place.draft.specification.create_resource(place.contents)
        self._registry = self._registry.with_resource(uri, resource)

    def _follow(self, place: Place, word: str) -> Place:
        reference = place.members[word]
        try:
            uri, _, fragment = join(place.base, reference).partition("#")
        except ValueError:
            raise place.error(
                (word,), f"{reference} is not a URI.", "Correct it."
            ) from None
        if uri not in self._resources:
            self._register(uri, self._fetch(place, word, uri))
        resource = self._resources[uri]
        if not fragment:
            return resource
        try:
            # A new resolver has no dynamic scope, which `graph` works out itself.
            resolved = self._registry.resolver(resource.base).lookup(f"#{fragment}")
        except (Unresolvable, ValueError, TypeError):
            raise place.error(
                (word,),
                f"The reference {reference} points at nothing.",
                _suggest(fragment, resource),
            ) from None
        if fragment[0] != "/":
            self._registry = self._registry.crawl()
        if found := self._by_contents.get(id(resolved.contents)):
            return found
        # A boolean, or a schema under a keyword that holds none, as OpenAPI's do.
        steps = tuple(
            step.replace("~1", "/").replace("~0", "~")
            for step in unquote(fragment).split("/")[1:]
        )
        if steps not in resource.below:
            pointer = resource.pointer + steps
            resource.below[steps] = self._read(
                resource.source, pointer, resolved.contents, resource, resource.base
            )
        return resource.below[steps]

    def _fetch(self, place: Place, word: str, uri: str) -> Place:
        if path := self._local_path(place, urldefrag(place.members[word]).url, uri):
            for source, root in self.roots.items():
                if source.file.path == path and not source.pointer:
                    return root
            file = read_json(path)
            relative = Path(os.path.relpath(path, self.folder)).as_posix()
            return self._add(Source(file, (), file.contents, relative, False), uri)
        from jsonschema_specifications import REGISTRY

        if uri in REGISTRY:
            file = JsonFile(Path(urlsplit(uri).path), REGISTRY.contents(uri), {(): 0})
            name = f"metaschema/{uri.split('/', 3)[-1].removeprefix('draft/2020-12/')}"
            return self._add(Source(file, (), file.contents, name, False), uri)
        raise place.error(
            (word,),
            f"The reference {place.members[word]} points at no known file.",
            "Check the path. Nothing is fetched from the network: map a URI to a local"
            " file under `[references]` in wirepact.toml.",
        )

    def _local_path(self, place: Place, written: str, uri: str) -> Path | None:
        candidates = [
            self.mapped[prefix] / unquote(uri.removeprefix(prefix))
            for prefix in sorted(self.mapped, key=len, reverse=True)
            if uri == prefix.rstrip("#")
            or (prefix[-1:] == "/" and uri.startswith(prefix))
        ]
        # Under an `$id`, a relative reference still means the file next door.
        here = place.source.file.path.parent
        if not urlsplit(written).scheme and not written.startswith("//"):
            candidates.append(here / unquote(written))
        elif uri.startswith(prefix := join(place.base, ".")) and "://" in prefix:
            candidates.append(here / unquote(uri.removeprefix(prefix)))
        found = next(filter(Path.is_file, candidates), None)
        return found and Path(os.path.normpath(found))


def _suggest(fragment: str, resource: Place) -> str:
    import difflib

    known = [
        f"/{word}/{name}"
        for word in keywords.DEFINITIONS
        for name in resource.members.get(word, ())
    ]
    for close in difflib.get_close_matches(unquote(fragment), known, 1, 0.8):
        return f"Did you mean `#{close}`?"
    return f"Define it in {resource.source.relative_path}, or correct the reference."
