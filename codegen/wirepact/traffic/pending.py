"""Pair JSON-RPC responses with requests, in a transcript that marks no direction."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from itertools import permutations

from wirepact import model as m
from wirepact.traffic.log import Log, quoted
from wirepact.traffic.rules import Call

MAX_PENDING_IDS = 50_000
MAX_PENDING_BYTES = 128 * 1024 * 1024
_MAX_CALLS_OF_ONE_ID = 4

# How well a response suits a call.
REFUSED, POSSIBLE, ACCEPTED = range(3)


@dataclass(slots=True)
class Response:
    line: int
    frame: m.Json


@dataclass(slots=True)
class _Waiting:
    """The calls that share one id, oldest first, each with the role that made it."""

    callers: dict[Call, str | None]
    size: int
    undecided: Response | None = None


class Pending:
    """Each side numbers its own requests, so an id may be pending on both.

    A response then goes to the one call whose result type accepts it. Where that does
    not decide, as for an error, it waits until the other response shows whose it was.
    """

    def __init__(
        self,
        log: Log,
        suitability: Callable[[Call, Response], int],
        deliver: Callable[[Call, Response], None],
    ) -> None:
        self._log = log
        self._suitability = suitability
        self._deliver = deliver
        self._by_id: OrderedDict[Hashable, _Waiting] = OrderedDict()
        self._size = 0
        self.has_forgotten = False

    def add(self, id: Hashable, call: Call, caller: str | None, size: int) -> None:
        if waiting := self._by_id.get(id):
            self._join(waiting, id, call, caller)
            size = max(0, size - waiting.size)
            waiting.size += size
        else:
            self._by_id[id] = _Waiting({call: caller}, size)
        self._size += size
        while len(self._by_id) > MAX_PENDING_IDS or self._size > MAX_PENDING_BYTES:
            self._forget_oldest()

    def answer(self, id: Hashable, response: Response) -> bool:
        """Deliver the response, now or later. False where no call has its id."""
        if not (waiting := self._by_id.get(id)):
            return False
        calls = waiting.callers
        if len(calls) == 1:
            self._deliver(calls.popitem()[0], response)
        elif earlier := waiting.undecided:
            # Of equal pairings, take the one that answers the inner request first.
            first, second = max(
                permutations(reversed(calls), 2),
                key=lambda pair: sum(map(self._suitability, pair, (earlier, response))),
            )
            self._settle(waiting, first)
            del calls[second]
            self._deliver(second, response)
        else:
            waiting.undecided = response
            takers = [c for c in calls if self._suitability(c, response) == ACCEPTED]
            if len(takers) == 1:
                self._settle(waiting, takers[0])
        if not calls:
            self._size -= self._by_id.pop(id).size
        return True

    def unanswered(self) -> Iterator[tuple[Hashable, Call]]:
        for id, waiting in self._by_id.items():
            self._settle_by_guess(waiting)
            yield from ((id, call) for call in waiting.callers)

    def _join(
        self, waiting: _Waiting, id: Hashable, call: Call, caller: str | None
    ) -> None:
        own = [each for each, role in waiting.callers.items() if role == caller]
        if own and waiting.undecided:
            self._settle(
                waiting, own[0]
            )  # A side that reuses an id has had its answer.
        elif own and caller:
            self._log.add(
                "duplicate-id",
                f"The {caller} reuses the id {quoted(id)} while its request "
                f"on line {own[-1].line} is unanswered.",
            )
        waiting.callers[call] = caller
        if len(waiting.callers) > _MAX_CALLS_OF_ONE_ID:
            del waiting.callers[next(iter(waiting.callers))]

    def _settle(self, waiting: _Waiting, call: Call) -> None:
        if response := waiting.undecided:
            waiting.undecided = None
            del waiting.callers[call]
            self._deliver(call, response)

    def _settle_by_guess(self, waiting: _Waiting) -> None:
        if response := waiting.undecided:
            newest_first = reversed(waiting.callers)
            best = max(newest_first, key=lambda call: self._suitability(call, response))
            self._settle(waiting, best)

    def _forget_oldest(self) -> None:
        _, waiting = self._by_id.popitem(last=False)
        self._size -= waiting.size
        self._settle_by_guess(waiting)
        if not self.has_forgotten:
            self.has_forgotten = True
            self._log.add(
                "too-many-pending",
                "Too many requests are unanswered to remember: from here on, "
                "the oldest are forgotten.",
                severity="warning",
            )
