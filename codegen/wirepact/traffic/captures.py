"""Check one capture after another, each as the kind of traffic that it holds."""

from collections.abc import Callable
from itertools import chain, islice
from typing import BinaryIO

from wirepact import model as m
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.schema.operations import suggestion
from wirepact.traffic.coverage import Coverage
from wirepact.traffic.exchanges import Exchanges
from wirepact.traffic.framing import Values, document_value, line_values, sniff
from wirepact.traffic.jsonrpc import Transcript
from wirepact.traffic.lines import Lines, read_lines
from wirepact.traffic.log import Log
from wirepact.traffic.payloads import Codecs, Payloads
from wirepact.traffic.progress import Progress
from wirepact.traffic.rulebook import Rulebook
from wirepact.traffic.sse import EventStream


def named_type(contract: m.Contract, name: str) -> m.Definition:
    declared = (d for d in contract.definitions.values() if d.declared_name == name)
    if name and (found := contract.definitions.get(name) or next(declared, None)):
        return found
    raise WirepactError(
        f"The contract has no type `{name}`.",
        remedy=suggestion(name, contract.definitions),
    )


class Captures:
    """`kind` is a choice of `--input`, and `chosen` the type of `--type`."""

    def __init__(
        self,
        codecs: Codecs,
        rulebook: Rulebook,
        emit: Callable[[Finding], None],
        kind: str | None,
        chosen: m.Definition | None,
    ) -> None:
        self.coverage = Coverage()
        self.messages = 0
        self._codecs = codecs
        self._operations = codecs.contract.operations
        self._rulebook = rulebook
        self._emit = emit
        self._kind = kind
        self._chosen = chosen
        self._progress = Progress()
        self._errors = 0

    def check(self, stream: BinaryIO, name: str) -> None:
        log = Log(name, self._report)
        payloads = Payloads(self._codecs, self._rulebook, self.coverage, log)
        before = self.messages, self._errors
        lines = read_lines(stream, self._codecs.max_bytes, log, self._progress)
        try:
            self.messages += self._check_lines(lines, payloads)
            payloads.watch.finish()
        finally:
            lines.close()
            self._progress.clear()
        if (self.messages, self._errors) == before:
            log.add("empty-input", "The file holds no message.", line=1)

    def _report(self, finding: Finding) -> None:
        self._progress.clear()
        self._errors += finding.severity == "error"
        self._emit(finding)

    def _check_lines(self, lines: Lines, payloads: Payloads) -> int:
        layout, lines = sniff(lines, self._codecs)
        if self._kind == "sse" or (layout == "events" and not self._kind):
            events = self._chosen or self._only_event_type(payloads.log.file)
            return EventStream(payloads, events).check(lines)
        if self._kind == "json" or (layout == "document" and self._kind != "lines"):
            return self._check_values(document_value(lines, payloads), payloads)
        return self._check_values(line_values(lines, payloads), payloads)

    def _check_values(self, values: Values, payloads: Payloads) -> int:
        if not (first := list(islice(values, 1))):
            return 0
        kind = self._kind or self._kind_of(first[0][0])
        count, values = 0, chain(first, values)
        if kind not in ("jsonrpc", "http"):
            definition = self._chosen or self._only_type(payloads.log.file)
            check = payloads.check_for(definition, "In the value")
            for value, _ in values:
                check(value)
                count += 1
            return count
        # Paths are then within a payload, and no longer from the file's own root.
        payloads.log.line_within = None
        checker = Transcript(payloads) if kind == "jsonrpc" else Exchanges(payloads)
        for value, size in values:
            checker.take(value, size)
            count += 1
        if isinstance(checker, Transcript):
            checker.finish()
        return count

    def _kind_of(self, first: m.Json) -> str:
        if self._chosen:
            return "lines"
        keys = first if isinstance(first, dict) else {}
        if self._operations.routes and "path" in keys and "jsonrpc" not in keys:
            return "http"
        return "jsonrpc" if self._operations.methods else "lines"

    def _only_type(self, file: str) -> m.Definition:
        """The root of a lone schema file, or the one type of a contract."""
        definitions = self._codecs.contract.definitions.values()
        declared = [each for each in definitions if not each.inline]
        # An error lists only the first few, and these are the likeliest.
        declared.sort(key=lambda each: each not in self._operations.writers)
        roots = [each for each in declared if each.pointer == ()]
        is_one_file = len({each.at.file for each in declared}) == 1
        return _only(roots if roots and is_one_file else declared, "value", file)

    def _only_event_type(self, file: str) -> m.Definition:
        answers = (each for route in self._operations.routes for each in route.answers)
        streamed = {each.events: None for each in answers if each.events}
        return (
            _only(list(streamed), "event", file) if streamed else self._only_type(file)
        )


def _only(candidates: list[m.Definition], noun: str, file: str) -> m.Definition:
    if len(candidates) == 1:
        return candidates[0]
    names = [each.name for each in candidates]
    raise WirepactError(
        f"Nothing says which type each {noun} of this file has.",
        remedy=f"Pass --type NAME. {suggestion('', names)}",
        file=file,
    )
