"""Render the site's files."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files as resources

import jinja2

from wirepact.emit.site import markup, phrases, reference
from wirepact.emit.site.reference import Reference
from wirepact.emit.site.schemas import SchemaFiles
from wirepact.findings import Finding

_ASSETS = ("site.css", "site.js")


@dataclass(frozen=True)
class Site:
    version: str
    description: str
    distribution: str
    npm_package: str
    references: Sequence[Reference]
    last_release: str | None
    changes: str  # Markdown.


def emit_site(site: Site) -> tuple[dict[str, bytes], list[Finding]]:
    """The files by their paths, and a warning for each `$id` that is not served."""
    folder = resources(__package__) / "assets"
    texts = {f"assets/{name}": (folder / name).read_text("utf-8") for name in _ASSETS}
    texts["assets/search-index.js"] = _search_index(site.references)
    bundles = {each.bundle_path: each.bundle for each in site.references}
    pages: dict[str, tuple[str, Reference | None]] = {
        "index.html": ("index.html", None),
        "changes.html": ("changes.html", None),
        **{each.page: ("reference.html", each) for each in site.references},
    }
    schemas = SchemaFiles(
        [each.contract for each in site.references], taken=[*texts, *bundles, *pages]
    )
    environment = _environment()
    for path, (template, current) in pages.items():
        texts[path] = environment.get_template(template).render(
            site=site,
            current=current,
            path=path,
            root="../" * path.count("/"),
            schema_paths=schemas.paths,
        )
    # JSON can hold a lone surrogate, and UTF-8 cannot.
    encoded = {
        path: text.encode(errors="backslashreplace") for path, text in texts.items()
    }
    return encoded | bundles | schemas.files, schemas.findings


def _search_index(references: Sequence[Reference]) -> str:
    # A script, because a page that is opened from a file may not fetch JSON.
    index = [
        {
            "contract": each.contract.name,
            "page": each.page,
            "entries": list(each.search_entries()),
        }
        for each in references
    ]
    return f"window.searchIndex = {json.dumps(index, separators=(',', ':'))};\n"


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "anchor": reference.anchor,
        "highlighted": markup.highlighted,
        "link": phrases.link,
        "literal": phrases.literal,
        "markdown": markup.markdown,
        "pretty": lambda value: json.dumps(value, indent=2, ensure_ascii=False),
        "tags": reference.tags,
    }
    return environment
