"""Write the entry point that checks values at run time, and the files behind it."""

from pathlib import Path

from wirepact import model as m
from wirepact.emit.typescript.guard_schemas import guard_schemas
from wirepact.emit.typescript.syntax import json_text, literal

_EXPORT_ERROR = 'export { ContractError } from "./_runtime.js";\n'

# The types stay behind a namespace, where none can hide a name that the code needs.
_HEAD = f"""\
import {{ Guards }} from "./_runtime.js";
import {{ schemas }} from "./_schemas.js";
import type * as types from "./index.js";

{_EXPORT_ERROR}
const guards = new Guards(schemas);
"""

_PAIR = """
/** Whether the value fits {{@link types.{name}}}. */
export function is{name}(value: unknown): value is types.{name} {{
  return guards.accepts({key}, value);
}}

/** The same value, typed as {{@link types.{name}}}, or else a thrown `ContractError`. */
export function parse{name}(value: unknown): types.{name} {{
  return guards.parse({key}, value);
}}
"""

_SCHEMAS = """\
// Each schema stays text until its type is first checked.
export const schemas = new Map<string, string>([
{entries}]);
"""


def guard_files(contract: m.Contract) -> dict[str, str]:
    pairs = [_PAIR.format(name=n, key=literal(n)) for n in contract.definitions]
    entries = "".join(
        f"  [{literal(key)}, {json_text(schema)}],\n"
        for key, schema in guard_schemas(contract).items()
    )
    return {
        "guards.ts": _HEAD + "".join(pairs) if pairs else _EXPORT_ERROR,
        "_schemas.ts": _SCHEMAS.format(entries=entries),
        "_runtime.ts": Path(__file__).with_name("runtime.ts").read_text("utf-8"),
    }
