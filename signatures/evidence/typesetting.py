"""Setting pages with Typst, in Noto fonts. Data reaches a template as JSON, so it is never read as markup."""

import json
import unicodedata
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import typst
from anyascii import anyascii
from django.conf import settings

from signatures.template_files import find_template

_JOINERS = "\u200c\u200d"  # invisible, but Persian and Indic names are spelt with them
_CACHE_AGE = 10  # compilations for which Typst keeps a layout that it has not needed again


def typeset(template: str, data: Any, *, is_pdfa_1: bool = False) -> bytes:
    """A PDF. The template is read after `pdf/base.typ`, which gives it `data`."""
    pdf = _compiled(*_source_and_inputs(template, data), is_pdfa_1=is_pdfa_1)
    # Typst has no call that empties its cache, which keeps 10 MB for each certificate until it has aged out.
    for _ in range(_CACHE_AGE):
        _compiled(b"", {})
    return pdf


def typeset_fragments(template: str, data: Any, *, is_pdfa_1: bool = False) -> bytes:
    """A few words a page, with no tags, to be copied into another PDF. They leave little in the cache."""
    return _compiled(*_source_and_inputs(template, data), is_pdfa_1=is_pdfa_1, tags=False)


def _source_and_inputs(template: str, data: Any) -> tuple[bytes, dict[str, str]]:
    source = b"\n".join(find_template(name).read_bytes() for name in ("pdf/base.typ", template))
    return source, {"data": json.dumps(_made_legible(data))}


def _compiled(source: bytes, inputs: dict[str, str], *, is_pdfa_1: bool = False, tags: bool = True) -> bytes:
    root = settings.SAYSO_TEMPLATE_DIRS[0]  # where an operator's template finds its images
    compiler = typst.Compiler(source, root=root, font_paths=_fonts(), ignore_system_fonts=True)
    pdf = compiler.compile(sys_inputs=inputs, pdf_standards="a-1b" if is_pdfa_1 else None, pdf_tags=tags)
    assert isinstance(pdf, bytes)
    return pdf


def legible(text: str) -> str:
    """The text, with a stand-in for each character that no font has, or that could reorder or hide others."""
    return "".join(each if _can_be_shown(each) else _stand_in(each) for each in " ".join(text.split()))


def _made_legible(data: Any) -> Any:
    match data:
        case str():
            return "\n".join(map(legible, data.splitlines()))
        case dict():
            return {key: _made_legible(value) for key, value in data.items()}
        case list() | tuple():
            return [_made_legible(each) for each in data]
    return data


def _can_be_shown(character: str) -> bool:
    if unicodedata.category(character).startswith("C"):
        return character in _JOINERS
    return character.isascii() or any(ord(character) in _characters_of(path) for path in _font_files())


def _stand_in(character: str) -> str:
    spelt = anyascii(character).strip() if character.isalnum() else ""
    return f"[{spelt}{' ' if spelt else ''}U+{ord(character):04X}]"


def _font_folders() -> list[Path]:
    """Chinese, Japanese and Korean are too large to ship, and come in a package."""
    shipped = [folder / "pdf" / "fonts" for folder in settings.SAYSO_TEMPLATE_DIRS]
    return [*shipped, Path(str(files("noto_cjk_sans_otc")))]


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(False, False, _font_folders())


@cache
def _font_files() -> list[Path]:
    """Latin first and CJK last, so that a large table is read only when it is needed."""
    found = (path for folder in _font_folders() for path in folder.glob("*.[ot]t[fc]"))
    return sorted(found, key=lambda path: (not path.name.startswith("NotoSans["), path.stat().st_size))


@cache
def _characters_of(path: Path) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    with TTFont(path, fontNumber=0, lazy=True) as font:
        # The glyphs' real names are slow to read.
        font.setGlyphOrder([str(glyph) for glyph in range(font["maxp"].numGlyphs)])
        return frozenset(font.getBestCmap())
