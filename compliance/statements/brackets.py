"""The square brackets with which a partner marks terms."""

import re

from compliance.engine.statement import StatementError


def without_brackets(marked: str) -> tuple[str, list[range]]:
    """The text with its brackets taken out, and the places in it that they enclosed."""
    text, spans, opened = "", [], None
    for piece in re.split(r"([\[\]])", marked.replace("][", "] [")):
        if piece == "[":
            if opened is not None:
                raise StatementError(f"The bracket before “{text[opened:][:30]}” has another inside it.")
            opened = len(text)
        elif piece == "]":
            if opened is None:
                raise StatementError(f"The closing bracket after “{text[-30:]}” was never opened.")
            if not any(map(str.isalnum, text[opened:])):
                raise StatementError(f"The brackets after “{text[:opened][-30:]}” hold no word.")
            spans.append(range(opened, len(text)))
            opened = None
        elif not (piece.startswith(" ") and text.endswith(" ")):
            text += piece
        else:
            text += piece[1:]
    if opened is not None:
        raise StatementError(f"The bracket before “{text[opened:][:30]}” is never closed.")
    return text, spans
