"""Decide the name and the module of every type, once, for both languages."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from wirepact import names
from wirepact.model import Definition
from wirepact.schema.conjunctions import Conjunction, Conjunctions
from wirepact.schema.graph import Schema
from wirepact.schema.sources import Place, Source

_TAKEN_MODULES = names.RESERVED_IN_PYTHON | {"index", "guards"}
_ORDINALS = (
    "First",
    "Second",
    "Third",
    "Fourth",
    "Fifth",
    "Sixth",
    "Seventh",
    "Eighth",
)
_LONGEST_NAME = 150


class Hint(NamedTuple):
    """An inner part's place: the named type that holds it, and the way down."""

    owner: Definition
    words: tuple[str, ...] = ()

    def then(self, word: str) -> "Hint":
        return Hint(self.owner, (*self.words, word)) if word else self


def position_word(index: int) -> str:
    return _ORDINALS[index] if index < len(_ORDINALS) else f"At{index}"


def file_stem(relative_path: str) -> str:
    return (
        PurePosixPath(relative_path).name.removesuffix(".json").removesuffix(".schema")
    )


def modules_of(sources: Iterable[Source]) -> dict[Source, tuple[str, ...]]:
    """Paths that stay distinct as files in either language, joined by `_` too."""
    modules: dict[Source, tuple[str, ...]] = {}
    taken = set(_TAKEN_MODULES)
    for source in sorted(
        sources, key=lambda each: (not each.is_own, each.relative_path)
    ):
        path = source.relative_path
        steps = [step for step in path.split("/")[:-1] if step != ".."]
        words = [names.snake_case(step) for step in (*steps, file_stem(path))]
        words = [w if names.starts_with_letter(w) else f"part_{w}" for w in words]
        joined = "_".join(words)
        free = names.first_free([joined, f"{joined}_"], taken, path)
        taken.add(free)
        modules[source] = (*words[:-1], words[-1] + free.removeprefix(joined))
    return modules


def written_name(place: Place) -> str:
    """What the author called a definition or a file's root."""
    if place.is_definition:
        return str(place.members.get("x-name") or place.steps[1])
    title = place.members.get("x-name") or place.members.get("title")
    return str(title or file_stem(place.source.relative_path))


def way_down(place: Place, top: Place) -> tuple[str, ...]:
    """Words for the path between a schema and one inside it."""
    words: list[str] = []
    while place is not top and place.parent:
        first, last = place.steps[0], place.steps[-1]
        if isinstance(last, int):
            word = "" if first == "allOf" else position_word(last)
        elif len(place.steps) == 1:
            word = {"items": "Item", "additionalProperties": "Value"}.get(last, last)
        else:
            word = last
        words.append(names.pascal_case(word))
        place = place.parent
    return tuple(filter(None, words[::-1]))


def arm_words(arms: list[Schema], conjunctions: Conjunctions) -> list[str]:
    """A word for each arm of a union: its tag, or else what sets it apart."""
    tags = [
        {key: v if isinstance(v, str) else json.dumps(v) for key, v in found.items()}
        for found in map(conjunctions.tags, arms)
    ]
    tagged = sum(map(bool, tags))
    uses = Counter(pair for each in tags for pair in each.items())
    telling = [
        [
            names.pascal_case(v)
            for key, v in each.items()
            if tagged == 1 or uses[key, v] < tagged
        ]
        for each in tags
    ]
    firsts = Counter(each[0] for each in telling if each)
    merged = [conjunctions.of(arm) for arm in arms]
    alone = (
        sum("object" in each.types and each.literals is None for each in merged) == 1
    )
    arrays = sum(each.types == {"array"} for each in merged)
    words = []
    for arm, tag_words, each in zip(arms, telling, merged, strict=True):
        referred = (
            written_name(s.place) for s in each.members if s.place.is_definition
        )
        # Of several arrays, each goes by the keys of its items.
        keys = _keys(each) or (
            _keys(conjunctions.of_all(each.values("items"))) if arrays > 1 else []
        )
        if alone:
            words.append("")
        elif tag_words:
            words.append("".join(tag_words[: 1 if firsts[tag_words[0]] == 1 else None]))
        elif label := arm.place.members.get("title") or next(referred, ""):
            words.append(names.pascal_case(label))
        else:
            words.append(
                "With" + "And".join(map(names.pascal_case, keys[:3])) if keys else ""
            )
    return words


def _keys(whole: Conjunction) -> list[str]:
    required, declared = (
        [key for listed in whole.values(word) for key in listed]
        for word in ("required", "properties")
    )
    return required or declared


def name_declared(places: Mapping[Definition, Place], taken: set[str]) -> None:
    """Give each definition the author's name, or the nearest one that is free."""
    rivals: dict[str, list[Definition]] = defaultdict(list)
    for definition, place in places.items():
        rivals[names.type_name(written_name(place))].append(definition)
    losers = []
    for name, group in rivals.items():
        claims = {each: _claim(places[each], name) for each in group}
        best = [each for each in group if claims[each] == min(claims.values())]
        # With no clear claim the name goes to neither: it must never pass to another type.
        winner = best[0] if len(best) == 1 and name not in taken else None
        if winner:
            winner.name = name
            taken.add(name)
        losers += [(each, name, group) for each in group if each is not winner]
    for definition, name, group in losers:
        place = places[definition]
        candidates = _qualified(name, definition, group, places)
        definition.name = names.first_free(candidates, taken, _identity(place))
        taken.add(definition.name)
    for definition, place in places.items():
        if definition.name != written_name(place):
            definition.declared_name = written_name(place)


def _claim(place: Place, name: str) -> tuple[object, ...]:
    """Lower is stronger: a pinned name, then the one nearest the top of the folder."""
    return (
        "x-name" not in place.members,
        not place.source.is_own,
        place.source.relative_path.count("/"),
        not place.is_definition,
        written_name(place) != name,
        len(place.pointer) - len(place.source.pointer),
    )


def _qualified(
    name: str,
    definition: Definition,
    group: Collection[Definition],
    places: Mapping[Definition, Place],
) -> list[str]:
    place = places[definition]
    others = [each for each in group if each is not definition]
    if all(each.module != definition.module for each in others):
        words = [names.pascal_case(step) for step in definition.module]
        lead = words[:-1] if words[-1] == name and len(words) > 1 else words
        return ["".join(lead) + name]
    if not place.parent:
        return [f"{name}Root"]
    if place.parent.is_definition:
        return [names.type_name(written_name(place.parent)) + name]
    spelt = names.type_name(names.spelt_out(written_name(place)))
    return [f"{name}_" if spelt == name else spelt]


def _identity(place: Place) -> str:
    return repr(
        (place.source.relative_path, place.pointer[len(place.source.pointer) :])
    )


def name_inline(hints: Mapping[Definition, Hint], taken: set[str]) -> None:
    def name(definition: Definition) -> str:
        if not definition.name:
            owner, words = hints[definition]
            stem = name(owner).rstrip("_")
            words = words or ("Object",)
            candidates = [glue.join((stem, *words)) for glue in ("", "_")]
            if definition.declared_name:
                candidates.insert(0, names.type_name(definition.declared_name))
            short = [each[:_LONGEST_NAME] for each in candidates]
            definition.name = names.first_free(short, taken, candidates[1])
            taken.add(definition.name)
        return definition.name

    for each in hints:
        name(each)
