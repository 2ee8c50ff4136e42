import re

import pytest
import regress
from hypothesis import given, settings
from hypothesis import strategies as st

from wirepact import patterns

ATOMS = [
    r"a",
    r"b",
    r"-",
    r".",
    r"\d",
    r"\D",
    r"\w",
    r"\W",
    r"\s",
    r"\S",
    r"\b",
    r"\B",
    r"^",
    r"$",
    r"\n",
    r"\x41",
    r"\u00e9",
    r"\u{1F600}",
    r"\ud83d\ude00",
    r"\cJ",
    r"\.",
    r"\0",
    r"[a-c]",
    r"[^a]",
    r"[\d-]",
    r"[\D]",
    r"[^\S]",
    r"[\]]",
    r"[]",
    r"[^]",
    r"[[a]",
    r"[&&~~]",
    r"[\b]",
    r"[--a]",
    r"(a|)",
    r"(?:b)",
    r"(?=a)",
    r"(?!b)",
    r"(?<n>a)",
]
QUANTIFIERS = ["", "", "*", "+?", "{2}", "{0,1}", "|"]


@settings(max_examples=400)
@given(
    st.lists(
        st.tuples(st.sampled_from(ATOMS), st.sampled_from(QUANTIFIERS)), max_size=3
    ),
    st.lists(
        st.text("ab-A1_ \n\r\u2028\u0660é😀]\ufeff\x1c\x08", max_size=3), max_size=12
    ),
)
def test_a_translation_matches_what_an_ecmascript_engine_does(parts, texts):
    pattern = "".join(atom + quantifier for atom, quantifier in parts)
    try:
        engine = regress.Regex(pattern, "u")
    except regress.RegressError:
        return
    translated = patterns.to_python(pattern)
    for text in texts if translated is not None else ():
        assert bool(re.search(translated, text)) == (engine.find(text) is not None)


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        (r"^\d{3}$", "042", "042\n"),
        (r"^\p{Lu}", "Å\ud800", "å"),
        (r"(?<!a+)b", "cb", "aab"),
        (r"^(a)?\1b", "b", "ab"),
        (r"^[\w-.]+\_}$", "a-._}", "a,_}"),
        (r"^[^\ud800-\udfff]*$", "😀", "\ud83d"),
    ],
)
def test_matches(pattern, yes, no):
    assert patterns.matches(pattern, yes) and not patterns.matches(pattern, no)


@pytest.mark.parametrize("pattern", ["(", r"\Aa\Z", "(?P<n>a)", "[b-a]"])
def test_other_dialects_are_refused(pattern):
    with pytest.raises(ValueError):
        patterns.to_unicode_mode(pattern)
