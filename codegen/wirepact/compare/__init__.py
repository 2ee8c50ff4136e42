"""The one comparison: which values does one side send that the other refuses?

    pairs = pair_by_name(left, right, names)
    for difference in compare(pairs, "declared"): ...

`search` decides whether a value exists that fits some types and not others. `walk`
follows two paired types down to each place where they are spelled differently, and
asks the search whether that matters. So a respelling gives nothing, and one cause
gives one `Difference`, at the definition that holds it. Paired definitions end the
walk of their users; all others are transparent, and extend the path.

The mode says what each side sends:

- `exact`: every value of its type.
- `declared`: only declared properties, and those that an explicit `Extra` admits.
- `mirror`: as `declared`, for a schema (left) and TypeScript (right). `any` against a
  precise type, and each `Unsendable`, are causes of their own.

A field, an index signature or an object arm that only one side declares differs even
where every value still fits; such a `Difference` has no gaps. Open against closed, and
`Extra(Anything())` against none, do not differ in that way.

`loosen` lets the left side accept more than it sends. It is given each left node, and
returns the node less what the right side's language cannot state (`Refined` becomes
its base, `Number(integer=True)` becomes `Number()`). It changes only that node: it is
called again for the children of what it returns. The left side still sends only its
real values, so witnesses stay true, and `1 | 2 | 3` mirrors an integer from 1 to 3.
"""

from wirepact.compare.differences import Cause, Difference, Gap, Mode, Pair, Place
from wirepact.compare.walk import compare, pair_by_name

__all__ = [
    "Cause",
    "Difference",
    "Gap",
    "Mode",
    "Pair",
    "Place",
    "compare",
    "pair_by_name",
]
