"""Judge payloads with the contract's generated codecs."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from wirepact import model as m
from wirepact.bindings import import_bindings
from wirepact.jsonfiles import Pointer
from wirepact.project import load_schema, references_for
from wirepact.traffic.coverage import Coverage
from wirepact.traffic.descent import Descent
from wirepact.traffic.log import Log
from wirepact.traffic.rulebook import Rulebook, Watch

# Reports a payload that its type refuses, and says where in it. None means valid.
Check = Callable[[m.Json], Pointer | None]


class Codecs:
    """The generated package, as the checkers use it."""

    def __init__(self, contract: m.Contract, package: ModuleType) -> None:
        runtime = import_module("._json", package.__name__)
        self.contract = contract
        self.parse: Callable[[bytes], m.Json] = runtime.parse
        self.max_bytes: int = runtime.MAX_MESSAGE_BYTES
        self.error: Any = package.ContractError
        self._codecs = package.codecs

    def reader(self, definition: m.Definition) -> Callable[[m.Json], object]:
        read: Callable[[m.Json], object] = getattr(self._codecs, definition.name).read
        return read

    def refusal(self, definition: m.Definition, value: m.Json) -> Any:
        """The codec's ContractError for the value, or None."""
        try:
            getattr(self._codecs, definition.name).from_data(value)
        except self.error as error:
            return error
        return None

    def accepts(self, definition: m.Definition, value: m.Json) -> bool:
        try:
            self.reader(definition)(value)
        except (self.error, RecursionError):
            return False
        return True

    def fits(self, node: m.Type, value: m.Json) -> bool:
        """Only named types have codecs; a library validator stands in for the rest."""
        if (
            isinstance(node, m.Ref)
            and node.definition.name in self.contract.definitions
        ):
            return self.accepts(node.definition, value)
        return _judge(node)(value)


def load_codecs(schema: Path, config_path: Path | None) -> Codecs:
    contract = load_schema(schema, config_path)
    return Codecs(contract, import_bindings(schema, references_for(config_path)))


@cache
def _judge(node: m.Type) -> Callable[[m.Json], bool]:
    from wirepact.schema.judge import judge

    return judge(node)


class Payloads:
    """All that the checker of one file needs, whatever kind of traffic it holds."""

    def __init__(
        self, codecs: Codecs, rulebook: Rulebook, coverage: Coverage, log: Log
    ) -> None:
        self.codecs = codecs
        self.operations = codecs.contract.operations
        self.coverage = coverage
        self.log = log
        self.watch = Watch(rulebook, codecs.contract, log)
        self._descent = Descent(codecs.contract, codecs.fits, coverage, self.watch)

    def check_for(self, definition: m.Definition | None, subject: str) -> Check:
        """`subject` opens the sentence of a finding: "In the client's params"."""
        if definition is None:
            return lambda value: None
        self.coverage.types[definition] = None
        read, visit = self.codecs.reader(definition), self._descent.visitor(definition)

        def check(value: m.Json) -> Pointer | None:
            try:
                read(value)
            except self.codecs.error as error:
                return self._report_invalid(error, subject, definition)
            except RecursionError:
                if refusal := self.codecs.refusal(definition, value):
                    return self._report_invalid(refusal, subject, definition)
            if visit:
                visit(value)
            return None

        return check

    def report_unreadable(self, error: Any, subject: str, line: int) -> None:
        """Report the ContractError that `codecs.parse` raised."""
        message = (
            f"{subject} cannot be read: expected {error.expected}, found {error.found}."
        )
        self.log.add("not-json", message, line=line)

    def _report_invalid(self, error: Any, subject: str, type: m.Definition) -> Pointer:
        location: Pointer = error.location
        message = f"{subject}, expected {error.expected}, found {error.found}."
        self.log.add("invalid-message", message, type=type, path=location)
        return location
