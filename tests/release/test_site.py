"""The reference site: what it says, where it puts files, and how it acts in a browser."""

import json
import re
import shutil
from html.parser import HTMLParser
from posixpath import dirname, join, normpath
from urllib.parse import unquote, urlsplit

import pytest
from markupsafe import Markup
from playwright.sync_api import expect, sync_playwright

from support import ROOT, write_files
from wirepact.emit.site.markup import markdown
from wirepact.emit.site.pages import Site, emit_site
from wirepact.emit.site.phrases import Phrases
from wirepact.emit.site.reference import Reference
from wirepact.schema.load import load_contract

HOSTILE = (
    '</code></pre></section><script>window.ran = 1</script>"><img src=x '
    "onerror=window.ran=1> [a](javascript:window.ran=1) ![b](https://example.com/b.png)"
)


def site_of(*paths):
    references = [
        Reference(contract, "pkg.demo", {}, f"{contract.name}.schema.json", b"{}")
        for contract in map(load_contract, paths)
    ]
    return emit_site(
        Site("1.1.0", HOSTILE, "pkg", "pkg", references, "v1.0.0", HOSTILE)
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A site of our contracts, and of one with markup wherever text can stand."""
    said = {"description": HOSTILE, "examples": [HOSTILE, "\ud83d"], "default": HOSTILE}
    field = {"enum": [HOSTILE, 1], "x-export": {"enum": "VALUES"}, **said}
    text = {"type": "string", "pattern": "<script>", "format": HOSTILE}
    note = {"type": "object", "properties": {HOSTILE: field, "text": text}, **said}
    method = {"caller": "client", "params": "Note", "description": HOSTILE}
    folder = write_files(
        tmp_path_factory.mktemp("site") / "hostile",
        {
            "a.schema.json": {
                "$id": "https://example.com/a.html",
                "title": HOSTILE,
                "description": HOSTILE,
                "$defs": {"Note": note},
            },
            "operations.json": {"format": 1, "methods": {"<script>": method}},
        },
    )
    ours = (ROOT / "schema" / name for name in ("acp", "askg", "presentation"))
    files, warnings = site_of(folder, *ours)
    assert not warnings
    return files


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags = []
        self.feed(content.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def values(self, *names):
        return [attrs[n] for _, attrs in self.tags for n in names if n in attrs]


def test_every_link_leads_somewhere(files):
    pages = {p: Page(c) for p, c in files.items() if c.startswith(b"<!doctype")}
    ids = {path: page.values("id") for path, page in pages.items()}
    links = [
        (path, urlsplit(link))
        for path, page in pages.items()
        for link in page.values("href", "src")
    ]
    assert len(links) > 500
    for path, link in links:
        if not link.scheme:
            target = (
                normpath(join(dirname(path), unquote(link.path))) if link.path else path
            )
            assert target in files
            assert not link.fragment or ids[target].count(link.fragment) == 1


def test_a_schemas_text_stays_text(files):
    for path in ("index.html", "changes.html", "reference/hostile.html"):
        page = Page(files[path])
        assert b"&lt;script&gt;window.ran" in files[path]
        assert [src.removeprefix("../") for src in page.values("src")] == [
            "assets/search-index.js",
            "assets/site.js",
        ]
        assert [tag for tag, _ in page.tags].count("script") == 2
        assert not page.values("onerror")
        assert not [url for url in page.values("href") if "javascript" in url]
    assert b"<" not in files["a.html"]
    assert json.loads(files["a.html"])["title"] == HOSTILE


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**a** `B`", '<strong>a</strong> <a href="#B"><code>B</code></a>'),
        (
            "[`B`](https://example.com)",
            '<a href="https://example.com"><code>B</code></a>',
        ),
        ("[a](data:image/png;base64,AA)", "[a](data:image/png;base64,AA)"),
        ("[a](JaVaScRiPt&colon;x)", "[a](JaVaScRiPt:x)"),
        ("<b>a</b>", "&lt;b&gt;a&lt;/b&gt;"),
    ],
)
def test_descriptions_are_markdown_without_html(text, html):
    assert markdown(text, {"B"}) == f"<p>{html}</p>\n"


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        (
            {"type": "integer", "minimum": 0, "exclusiveMaximum": 9},
            "integer (at least 0; below 9)",
        ),
        (
            {"type": "string", "minLength": 1, "pattern": "^a"},
            "string (at least 1 character; matches ^a)",
        ),
        (
            {"type": "array", "items": {"enum": [1, "a"]}, "uniqueItems": True},
            'array of (1 or "a") (no two items equal)',
        ),
        (
            {
                "type": "array",
                "prefixItems": [{"type": "null"}],
                "items": False,
                "minItems": 1,
            },
            "array [null] (at least 1 item)",
        ),
        (
            {"type": "object", "additionalProperties": {"type": "boolean"}},
            "map of boolean",
        ),
        (
            {"type": "object", "patternProperties": {"^x": {"type": "null"}}},
            "object (keys that match ^x: null)",
        ),
        (
            {"type": "string", "x-max-bytes": 2048},
            "string (at most 2,048 bytes as compact JSON)",
        ),
        (
            {"type": "object", "not": {"required": ["a", "b"]}},
            "object (not object with a and b)",
        ),
        ({"oneOf": [{"type": "string"}, {"type": "null"}]}, "string or null"),
        (
            {"oneOf": [{"type": "integer"}, {"type": "number"}]},
            "exactly one of integer or number",
        ),
        ({"type": "string", "not": {"const": "a"}}, 'string (not "a")'),
    ],
)
def test_types_are_said_in_words(tmp_path, schema, words):
    contract = load_contract(write_files(tmp_path, {"subject.schema.json": schema}))
    phrase = Phrases(contract.definitions).whole(contract.definitions["Subject"].type)
    assert Markup(phrase).striptags() == words


@pytest.mark.parametrize("keyword", ["oneOf", "anyOf"])
def test_each_value_keeps_its_description(tmp_path, keyword):
    arms = [{"const": "up", "description": "It *works*."}, {"const": "down"}]
    schemas = {"state.schema.json": {keyword: arms}}
    files, _ = site_of(write_files(tmp_path / "demo", schemas))
    text = Markup(files["reference/demo.html"].decode()).striptags()
    assert '"up" It works. "down"' in text


def test_each_schema_is_served_at_the_path_of_its_id(files):
    for file in (ROOT / "schema").glob("*/*.schema.json"):
        schema = json.loads(file.read_bytes())
        assert json.loads(files[urlsplit(schema["$id"]).path[1:]]) == schema


@pytest.mark.parametrize(
    "path",
    [
        "%2e%2e/%2e%2e/out.json",
        "..%2f..%2fout.json",
        "..%5cout.json",
        "/etc/out.json",
        "C:/out.json",
        "a%00.json",
        "",
        "folder/",
        "INDEX.html",
        "assets",
        "index.html/a.json",
        ".htaccess",
        "first.json",
        "é" * 150,
    ],
)
def test_an_id_cannot_leave_the_site_or_replace_a_file(tmp_path, path):
    schemas = {
        "a.schema.json": {"$id": "https://example.org/first.json", "type": "null"},
        "b.schema.json": {"$id": f"https://example.com/{path}", "type": "string"},
    }
    files, warnings = site_of(write_files(tmp_path / "demo", schemas))
    assert [each.rule for each in warnings] == ["schema-not-served"]
    assert {p for p in files if not re.match("assets/|bundles/|reference/", p)} == {
        "index.html",
        "changes.html",
        "first.json",
        "schemas/demo/b.schema.json",
    }
    assert json.loads(files["first.json"]) == schemas["a.schema.json"]


def test_the_site_works_from_files_in_a_browser(files, tmp_path):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on the PATH")
    write_files(tmp_path, {path: content.decode() for path, content in files.items()})
    requests, faults = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.goto((tmp_path / "index.html").as_uri())

        page.keyboard.press("/")
        page.keyboard.type("elapsedms")
        expect(page.locator(".results a").first).to_contain_text(".elapsedMs")
        page.get_by_role("searchbox").fill("toolresultpayload")
        page.keyboard.press("Enter")
        section = page.locator("#ToolResultPayload")
        expect(section).to_be_in_viewport()
        expect(section).to_contain_text("at most 262,144 bytes")
        declaration = section.get_by_text("export interface ToolResultPayload")
        expect(declaration).to_be_hidden()
        section.get_by_text("TypeScript", exact=True).click()
        expect(declaration).to_be_visible()
        declaration.get_by_role("link", name="ToolResultStatus").click()
        expect(page.locator("section:target h3")).to_have_text("ToolResultStatus")

        page.set_viewport_size({"width": 360, "height": 700})
        for name in ("acp", "presentation", "askg", "hostile"):
            expect(page.get_by_role("navigation")).to_be_hidden()
            page.get_by_role("button", name="Menu").click()
            page.get_by_role("navigation").get_by_text(name, exact=True).click()
            expect(page.locator("h1")).to_have_text(name)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.get_by_role("searchbox").fill("onerror")
        expect(page.locator(".results")).to_contain_text("<script>")
        assert page.evaluate("window.ran") is None
        browser.close()
    assert not faults
    assert {urlsplit(url).scheme for url in requests} == {"file"}
