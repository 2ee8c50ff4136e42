"""Each real edit to a mirror gives one finding at its line, and each rewrite none."""

from fnmatch import fnmatch

import pytest

from drift.library import MIRROR, edited, write_library
from wirepact.explanations import explanations
from wirepact.schema.judge import judge
from wirepact.schema.load import load_contract

# The old text, the new, the rule and the place. The finding belongs on the edited
# line, or else on the line that holds a fifth text.
# fmt: off
EDITS = {
    "required field added": ("  name: string;", "  age: number; name: string;", "field-only-in-mirror", "Member.age"),
    "optional field added": ("  name: string;", "  age?: number; name: string;", "field-only-in-mirror", "Member.age"),
    "field added to a closed object": ("cents?:", "why?: string; cents?:", "field-only-in-mirror", "Fine.why"),
    "required field removed": ("  title: string;\n", "", "field-only-in-schema", "Book.title", "interface Book"),
    "optional field removed": ("  pages?: number;\n", "", "field-only-in-schema", "Book.pages", "interface Book"),
    "made optional": ("title:", "title?:", "field-optionality", "Book.title"),
    "made required": ("pages?:", "pages:", "field-optionality", "Book.pages"),
    "undefined allowed": ("title: string", "title: string | undefined", "field-optionality", "Book.title"),
    "null added": ("title: string", "title: string | null", "nullability-mismatch", "Book.title"),
    "null removed": ("string | null", "string", "nullability-mismatch", "Book.sequel"),
    "primitive changed": ("pages?: number", "pages?: string", "type-mismatch", "Book.pages"),
    "primitive widened": ("title: string", "title: string | number", "*", "Book.title"),
    "string narrowed to literals": ("title: string", 'title: "a" | "b"', "*", "Book.title"),
    "boolean narrowed": ("lent: boolean", "lent: true", "*", "Book.lent"),
    "literals widened to string": ("format: Format", "format: string", "*", "Book.format"),
    "literal added": ('"film"', '"film" | "game"', "literal-mismatch", "Format"),
    "literal removed": (' | "film"', "", "literal-mismatch", "Format"),
    "literal renamed": ('"film"', '"video"', "literal-mismatch", "Format"),
    "tag changed": ('"closed"', '"shut"', "literal-mismatch", "Closed.kind"),
    "arm added": ("| Closed;", '| Closed | { kind: "lost" };', "arm-only-in-mirror", "Event"),
    "arm removed": (" | Closed;", ";", "arm-only-in-schema", "Event"),
    "wrapped in an array": ("title: string", "title: string[]", "type-mismatch", "Book.title"),
    "item changed": ("notes?: string[]", "notes?: number[]", "type-mismatch", "Book.notes[]"),
    "nested field changed": ("born?: number", "born?: string", "type-mismatch", "Book.authors[].born"),
    "tuple slot changed": ("[string, number]", "[string, boolean]", "type-mismatch", "Book.shelf[1]"),
    "tuple grown": ("[string, number]", "[string, number, number?]", "*", "Book.shelf*"),
    "tuple of the wrong length": ("size: number[]", "size: [number, number, number]", "*", "Book.size*"),
    "map value changed": ("<string, number>", "<string, string>", "*", "Book.copies.*"),
    "index signature added": ("  name: string;", "  [key: string]: string | Address; name: string;", "*", "Member*"),
    "wrong template": ("link: string", "link: `film:${string}`", "*", "Book.link"),
    "too few numbers": ("stars: number", "stars: 1 | 2", "*", "Book.stars"),
    "too many numbers": ("stars: number", "stars: 1 | 2 | 3 | 4", "*", "Book.stars"),
    "field forbidden": ("pages?: number", "pages?: never", "*", "Book.pages"),
    "forbidden field allowed": ("legacy?: never", "legacy?: string", "*", "Book.legacy"),
    "any": ("title: string", "title: any", "unchecked-any", "Book.title"),
    "unknown": ("title: string", "title: unknown", "type-mismatch", "Book.title"),
    "unknown narrowed": ("extra?: unknown", "extra?: string", "type-mismatch", "Book.extra"),
    "date": ("title: string", "title: Date", "not-json", "Book.title"),
    "bigint": ("pages?: number", "pages?: bigint", "not-json", "Book.pages"),
    "map": ("Record<string", "Map<string", "not-json", "Book.copies"),
    "recursion broken": ("below: Topic[]", "below: string[]", "type-mismatch", "Topic.below[]"),
    "pattern constant changed": ("[A-Z]", "[a-z]", "constant-mismatch", "CODE_PATTERN"),
    "constant under typeof changed": ("VERSION = 2", "VERSION = 3", "constant-mismatch", "VERSION"),
    "constant hidden": ("export const CODE", "const CODE", "constant-only-in-schema", "CODE_PATTERN", "VERSION"),
    "type added": ("export type Code", "export type Shelf = number; export type Code", "type-only-in-mirror", "Shelf"),
    "type hidden": ("export interface Topic", "interface Topic", "type-only-in-schema", "Topic", "VERSION"),
    "shared export changed": ("Code = string", "Code = number", "type-mismatch", "Code"),
    "shared inner part changed": ("floor?: number", "floor?: string", "type-mismatch", "*.floor"),
    "shared inner part shrunk": ("  floor?: number;\n", "", "field-only-in-schema", "*.floor", "interface Address"),
    "shared base changed": ("seq: number", "seq: string", "type-mismatch", "*.seq"),
    "shared base grown": ("seq: number", "at?: string; seq: number", "field-only-in-mirror", "*.at"),
}

REWRITES = {
    "nothing": ("Code = string", "Code = string"),
    "readonly": ("notes?: string[]", "readonly notes?: ReadonlyArray<string>"),
    "order of fields": ("cents?: number; waived?: boolean", "waived?: boolean; cents?: number"),
    "order of arms": ("Lent | Returned | Closed", "Closed | Lent | Returned"),
    "brand": ("Code = string", 'Code = string & { readonly __brand: "code" }'),
    "alias": ("Code = string", "Code = Text; type Text = string"),
    "alias inlined": ("format: Format", 'format: "film" | "paper" | "audio"'),
    "intersection": ('interface Closed extends Stamp { kind: "closed" }', 'type Closed = Stamp & { kind: "closed" };'),
    "index signature": ("Record<string, number>", "{ [branch: string]: number }"),
    "explicit undefined": ("pages?: number", "pages?: number | undefined"),
    "enum": ('type Format = "paper" | "audio" | "film";', 'enum Format { P = "paper", A = "audio", F = "film" }'),
    "as const": ('"paper" | "audio" | "film";', '(typeof ALL)[number]; export const ALL = ["paper", "audio", "film"] as const;'),
    "mapped type": ("interface Branch { site: Address; depot: Address }", 'type Branch = { [K in "site" | "depot"]: Address };'),
    "merged interface": ("site: Address; depot", "site: Address } export interface Branch { depot"),
    "function and class": ("export type Code", "export function f() {} export class C {} export type Code"),
    "template that admits the pattern": ("link: string", "link: `book:${string}`"),
    "numbers for bounds": ("stars: number", "stars: 1 | 2 | 3"),
    "tuple for bounds": ("size: number[]", "size: [number, number]"),
    "never for exclusion": ("interface Fine { cents?: number; waived?: boolean }", "type Fine = { cents?: number; waived?: never } | { cents?: never; waived?: boolean };"),
    "any for any value": ("extra?: unknown", "extra?: any"),
    "inner part no longer exported": ("export interface Member", "interface Member"),
}
# fmt: on


def line_of(text, part):
    return text.count("\n", 0, text.index(part)) + 1


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_is_one_finding_at_its_line(drift, tmp_path, name):
    old, new, rule, place, *holder = EDITS[name]
    mirror = edited(old, new)
    run = drift(write_library(tmp_path, mirror) / "schema", "types.ts")
    assert run.status == 1, run
    (finding,) = run.findings
    line = line_of(mirror, holder[0]) if holder else line_of(MIRROR, old)
    assert (finding["file"], finding["line"]) == ("types.ts", line), finding
    assert finding["rule"] in explanations("drift")
    assert fnmatch(finding["rule"], rule), finding
    found = f"{finding['type']}.{finding['path']}".rstrip(".")
    assert fnmatch(found, place.replace("[", "[[]")), finding
    if not finding["rule"].endswith("-only-in-mirror"):
        assert finding["schema_file"] == "schema/library.schema.json"


@pytest.mark.parametrize("name", REWRITES)
def test_a_rewrite_is_no_finding(drift, tmp_path, name):
    write_library(tmp_path, edited(*REWRITES[name]))
    run = drift("schema", "types.ts")
    assert (run.status, run.findings) == (0, [])


@pytest.mark.parametrize(
    "source",
    [
        '(typeof ALL)[number]; const ALL = [\n"paper", "audio", "film",\n"game"] as const',
        'Row["as"]; interface Row {\n\nas: "paper" | "audio" | "film" | "game" }',
    ],
)
def test_a_derived_type_is_reported_where_it_is_written(drift, tmp_path, source):
    mirror = edited('"paper" | "audio" | "film"', source)
    write_library(tmp_path, mirror)
    (finding,) = drift("schema", "types.ts").findings
    assert (finding["type"], finding["line"]) == ("Format", line_of(mirror, "game"))


def test_a_witness_meets_the_refinements_that_typescript_lacks(drift, tmp_path):
    write_library(tmp_path, edited("pages?:", "pages:"))
    (finding,) = drift("schema", "types.ts").findings
    book = load_contract(tmp_path / "schema").definitions["Book"]
    assert judge(book.type)(finding["witness"])
    assert "pages" not in finding["witness"]


def test_a_finding_reads_like_a_compilers(drift, wirepact, tmp_path):
    write_library(tmp_path, edited("label:", "label?:"))
    schema = (tmp_path / "schema/library.schema.json").read_text()
    place = f"schema/library.schema.json:{line_of(schema, 'label')}"
    assert wirepact("drift", "schema", "types.ts").out.splitlines() == [
        "types.ts:44: error[field-optionality] Topic.label",
        "  44 | label?: string;",
        f"  The mirror may omit this field, but the schema requires it ({place}).",
        '  The mirror allows: {"below":[]}',
        "",
        "schema: 1 error in 11 types and 2 constants compared with types.ts.",
    ]
