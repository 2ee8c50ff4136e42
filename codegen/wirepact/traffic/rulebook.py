"""Load a contract's `rules.py`, and run its hooks."""

import inspect
import re
import sys
import traceback
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from wirepact import model as m
from wirepact.errors import WirepactError
from wirepact.explanations import explanations
from wirepact.schema.operations import suggestion
from wirepact.textfiles import read_text
from wirepact.traffic.log import Log, Trail
from wirepact.traffic.rules import Rule, Watcher, marks_of

FILE_NAME = "rules.py"

Hooks = Sequence[Callable[..., None]]


@dataclass(frozen=True)
class Rulebook:
    path: Path = Path()
    explanations: dict[str, str] = field(default_factory=dict)
    watchers: tuple[type[Watcher], ...] = ()

    def failure(self, error: Exception, when: str) -> WirepactError:
        """An exception of the contract's own code, at its last line in the file."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [each.lineno for each in frames if each.filename == str(self.path)]
        if isinstance(error, SyntaxError):
            lines.append(error.lineno)
        return WirepactError(
            f"The contract's rules raised {error!r} {when}.",
            remedy="Correct the rule, or pass --no-rules.",
            file=self.path,
            line=(lines[-1] or 0) if lines else 0,
        )


def load_rulebook(folder: Path) -> Rulebook:
    """Run the folder's `rules.py`. A folder with none has an empty rulebook."""
    path = folder.absolute() / FILE_NAME
    if not path.is_file():
        return Rulebook()
    source = read_text(path)
    module = ModuleType("wirepact_contract_rules")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    try:
        # An import would leave a __pycache__ among the schemas.
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except Exception as error:
        raise Rulebook(path).failure(error, "as they were loaded") from None
    members = list(vars(module).values())
    classes = [each for each in members if isinstance(each, type)]
    watchers = [each for each in classes if issubclass(each, Watcher)]
    others = (vars(each).values() for each in classes if each not in watchers)
    for stray in filter(marks_of, [*members, *(each for of in others for each in of)]):
        raise _error_at(
            stray, "This hook would never run.", "Make it a method of a Watcher."
        )
    rules = [each for each in members if isinstance(each, Rule)]
    return Rulebook(path, _explanations(rules, path), tuple(dict.fromkeys(watchers)))


def _explanations(rules: list[Rule], path: Path) -> dict[str, str]:
    found: dict[str, str] = {}
    for rule in dict.fromkeys(rules):
        taken = rule.id in found or rule.id in explanations()
        if taken or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", rule.id):
            raise WirepactError(
                f"The rule id `{rule.id}` is {'taken' if taken else 'malformed'}.",
                remedy="Give each rule its own id, of lower-case words and hyphens.",
                file=path,
            )
        found[rule.id] = inspect.cleandoc(rule.explanation)
    return found


def _error_at(hook: Any, cause: str, remedy: str) -> WirepactError:
    code = inspect.unwrap(hook).__code__
    return WirepactError(
        cause, remedy=remedy, file=code.co_filename, line=code.co_firstlineno
    )


class Watch:
    """The rulebook's watchers, at work on one file."""

    def __init__(self, rulebook: Rulebook, contract: m.Contract, log: Log) -> None:
        self._rulebook = rulebook
        self._log = log
        self._hooks: list[tuple[str, tuple[str, ...], Callable[..., None]]] = []
        constants = {name: each.value for name, each in contract.constants.items()}
        for watcher_class in rulebook.watchers:
            try:
                watcher = watcher_class()
            except Exception as error:
                raise rulebook.failure(error, "as they started") from None
            watcher.constants, watcher._log = constants, log
            for name, member in inspect.getmembers(watcher_class, inspect.isfunction):
                for kind, names in marks_of(member):
                    _check_names(member, names, *_nameable(kind, contract))
                    self._hooks.append((kind, names, getattr(watcher, name)))
        self.watched_types = frozenset(
            name
            for kind, names, _ in self._hooks
            if kind == "value"
            for name in names or contract.definitions
        )

    def hooks(self, kind: str, name: str | None = None) -> Hooks:
        """Those that name it, and those that name nothing and so watch everything."""
        return [
            hook
            for hook_kind, names, hook in self._hooks
            if hook_kind == kind and (not names or name in names)
        ]

    def run(
        self,
        hooks: Hooks,
        message: object,
        type: m.Definition | None,
        valid: bool,
        trail: Trail = None,
    ) -> None:
        log = self._log
        log.subject, log.trail = type, trail
        for hook in hooks:
            try:
                hook(message)
            except OSError:
                raise  # The report could not be written, which is no fault of the rule.
            except Exception as error:
                # An invalid message is already reported. Hooks see it only so that
                # their state keeps up, and need not be ready for every shape.
                if valid:
                    when = f"on line {log.line} of {log.file}"
                    raise self._rulebook.failure(error, when) from None

    def finish(self) -> None:
        hooks = self.hooks("end")
        self.run([lambda _, hook=hook: hook() for hook in hooks], None, None, True)


def _nameable(kind: str, contract: m.Contract) -> tuple[str, Collection[str]]:
    if kind in ("value", "event"):
        return "type", contract.definitions
    if kind == "exchange":
        return "route", [each.name for each in contract.operations.routes]
    return "method", [each.name for each in contract.operations.methods]


def _check_names(
    hook: Any, names: tuple[str, ...], noun: str, known: Collection[str]
) -> None:
    for name in names:
        if name not in known:
            cause = f"This hook watches the {noun} `{name}`, which the contract lacks."
            raise _error_at(hook, cause, suggestion(name, known))
