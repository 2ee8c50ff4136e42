"""The rules across fields that the schemas of this contract cannot state."""

from wirepact.model import Json
from wirepact.traffic.rules import Rule, Watcher, on_value

SEARCH_TOTAL = Rule(
    "search-total",
    """A search's `total` counts all that it found. So it equals the number of matches
    or paths in the card unless `truncated` is true, and it is never below that number.
    Correct the count, or set `truncated` where the tool left some out.""",
)
READ_LINE_ORDER = Rule(
    "read-line-order",
    """The lines of a read card are in file order, so each `number` is above the one
    before it. An interface draws them as they come. Sort them, and drop repeats.""",
)
READ_OFFSET = Rule(
    "read-offset",
    """A read card's window starts at `offset`, so its first line has that number.
    An interface asks for more of the file from there. Both count from 1.""",
)
READ_PAST_END = Rule(
    "read-past-end",
    """No line of a read card has a `number` above `totalLines`, which is the length
    of the whole file and not that of the window.""",
)


class Searches(Watcher):
    @on_value("SearchMatchesResultView")
    def matches(self, view: Json) -> None:
        self._check_total(view, sum(len(file["matches"]) for file in view["files"]))

    @on_value("SearchPathsResultView")
    def paths(self, view: Json) -> None:
        self._check_total(view, len(view["paths"]))

    def _check_total(self, view: Json, retained: int) -> None:
        total = view["total"]
        if total < retained or (total > retained and not view["truncated"]):
            bound = "at least " if view["truncated"] else ""
            message = f"Expected {bound}{retained}, the number retained, found {total}."
            self.report(SEARCH_TOTAL, message, "total")


class Reads(Watcher):
    @on_value("ReadResultView")
    def lines(self, view: Json) -> None:
        numbers = [line["number"] for line in view["lines"]]
        if not numbers:
            return
        for index in range(1, len(numbers)):
            if numbers[index] <= (before := numbers[index - 1]):
                self._wrong(READ_LINE_ORDER, f"a number above {before}", numbers, index)
                break
        if (first := min(numbers)) != view["offset"]:
            expected = f"the offset, {view['offset']}"
            self._wrong(READ_OFFSET, expected, numbers, numbers.index(first))
        if (last := max(numbers)) > view["totalLines"]:
            expected = f"at most totalLines, {view['totalLines']}"
            self._wrong(READ_PAST_END, expected, numbers, numbers.index(last))

    def _wrong(self, rule: Rule, expected: str, numbers: list[int], index: int) -> None:
        message = f"Expected {expected}, found {numbers[index]}."
        self.report(rule, message, "lines", index, "number")
