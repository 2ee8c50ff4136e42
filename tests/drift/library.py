"""A small contract with a mirror that agrees with it, for tests to edit."""

from support import write_files
from typescript_output.workspace import record, ref

TEXT = {"type": "string"}
COUNT = {"type": "integer", "minimum": 0}


def listed(items):
    return {"type": "array", "items": items}


def event(kind, optional=(), **fields):
    own = record(optional, kind={"const": kind}, **fields)
    return {"allOf": [ref("Stamp"), own]}


DEFINITIONS = {
    "VERSION": {"const": 2, "x-export": {"const": "VERSION"}},
    "Code": TEXT | {"pattern": "^[A-Z]+$", "x-export": {"pattern": "CODE_PATTERN"}},
    "Format": {"enum": ["paper", "audio", "film"]},
    "Address": record(["floor"], street=TEXT, floor=COUNT),
    "Branch": record(site=ref("Address"), depot=ref("Address")),
    "Member": record(["home"], name=TEXT, home=ref("Address")),
    "Book": record(
        ["pages", "notes", "extra", "legacy"],
        code=ref("Code"),
        title=TEXT | {"maxLength": 200},
        format=ref("Format"),
        pages=COUNT,
        sequel={"type": ["string", "null"]},
        authors=listed(record(["born"], surname=TEXT, born=COUNT)) | {"minItems": 1},
        shelf={
            "type": "array",
            "prefixItems": [TEXT, COUNT],
            "items": False,
            "minItems": 2,
        },
        copies={"type": "object", "additionalProperties": COUNT},
        link=TEXT | {"pattern": "^book:[0-9]+$"},
        stars={"type": "integer", "minimum": 1, "maximum": 3},
        size=listed(COUNT) | {"minItems": 2, "maxItems": 2},
        lent={"type": "boolean"},
        notes=listed(TEXT),
        extra={},
        legacy=False,
    ),
    "Fine": record(["cents", "waived"], cents=COUNT, waived={"type": "boolean"})
    | {"not": {"required": ["cents", "waived"]}, "additionalProperties": False},
    "Stamp": record(seq=COUNT, version=ref("VERSION")),
    "Lent": event("lent", book=ref("Book"), to=ref("Member")),
    "Returned": event("returned", ["fine"], fine=ref("Fine")),
    "Closed": event("closed"),
    "Event": {"oneOf": [ref("Lent"), ref("Returned"), ref("Closed")]},
    "Topic": record(label=TEXT, below=listed(ref("Topic"))),
}

MIRROR = """\
export const VERSION = 2;
export const CODE_PATTERN = "^[A-Z]+$";
export type Code = string;
export type Format = "paper" | "audio" | "film";
interface Address {
  street: string;
  floor?: number;
}
export interface Branch { site: Address; depot: Address }
export interface Member {
  name: string;
  home?: Address;
}
export interface Book {
  code: Code;
  title: string;
  format: Format;
  pages?: number;
  sequel: string | null;
  authors: {
    surname: string;
    born?: number;
  }[];
  shelf: [string, number];
  copies: Record<string, number>;
  link: string;
  stars: number;
  size: number[];
  lent: boolean;
  notes?: string[];
  extra?: unknown;
  legacy?: never;
}
export interface Fine { cents?: number; waived?: boolean }
interface Stamp {
  seq: number;
  version: typeof VERSION;
}
export interface Lent extends Stamp { kind: "lent"; book: Book; to: Member }
export interface Returned extends Stamp { kind: "returned"; fine?: Fine }
export interface Closed extends Stamp { kind: "closed" }
export type Event = Lent | Returned | Closed;
export interface Topic {
  label: string;
  below: Topic[];
}
"""


def edited(old, new):
    assert MIRROR.count(old) == 1
    return MIRROR.replace(old, new)


def write_library(folder, mirror=MIRROR, settings=None):
    """`settings` is TOML that follows the mirror's `files` in a wirepact.toml."""
    files = {"schema/library.schema.json": {"$defs": DEFINITIONS}, "types.ts": mirror}
    if settings is not None:
        files["wirepact.toml"] = (
            '[contracts.library]\nschema = "schema"\n\n'
            f'[[contracts.library.mirrors]]\nfiles = ["types.ts"]\n{settings}\n'
        )
    return write_files(folder, files)
