"""What a signature's calls may have to say, beyond the fixed prompts."""

import textwrap
from collections.abc import Iterator
from contextlib import suppress

from django.utils import translation
from django.utils.translation import gettext as _

import languages
from compliance.engine.statement import StatementError
from compliance.statements.parsing import read_text
from compliance.statements.phrasing import phrases
from signatures.models import Signature
from signatures.scripts import RECITALS, StepKind
from signatures.services.preconditions import phrases_of
from telephony.packs import library
from telephony.prompts import Spoken

LONGEST_NAME = 80  # characters of a sender's name or a title that are said


def texts_of(signature: Signature) -> Iterator[Spoken]:
    """What is not listed here can still be spoken, but the caller waits while it is rendered."""
    yield from naming(signature)
    if signature.by_sound or phrases_of(signature).exists():
        return
    recorded = library.pack_for(signature.organisation_id, signature.signer.language).sayable
    for step in signature.steps:
        if step.kind not in RECITALS:
            yield Spoken(step.text)
            continue
        yield from map(Spoken, phrases(step.text, signature.locale))
        if step.kind is StepKind.READ and not signature.by_repetition:
            statement = read_text(step.text, signature.locale)
            terms = (statement.term(number).words for number in range(statement.term_count))
            yield from (Spoken(" ".join(words), words=words) for words in terms if not recorded >= set(words))


def naming(signature: Signature) -> tuple[Spoken, ...]:
    """Who sent what. It is left out where it could not be said in the language of the prompts."""
    if languages.find(signature.signer.language) is not languages.of(signature.locale):
        return ()
    sender = _sayable(signature.organisation.name, signature.locale)
    title = _sayable(signature.document.title, signature.locale)
    with translation.override(signature.locale):
        if sender and title:
            text = _("From %(sender)s: %(title)s.") % {"sender": sender, "title": title}
        else:
            text = _("From %(sender)s.") % {"sender": sender}
    return (Spoken(text, otherwise=()),) if sender else ()


def _sayable(name: str, locale: str) -> str:
    """Unlike a statement, a name was never checked, so whatever cannot be said of it is dropped."""
    words = []
    spaced = name.removesuffix(".pdf").translate(str.maketrans("_[]", "   "))
    for word in textwrap.shorten(spaced, LONGEST_NAME, placeholder="").split():
        with suppress(StatementError):
            read_text(word, locale)
            words.append(word)
    said = " ".join(words).rstrip(" .,;:-")
    return said if any(map(str.isalnum, said)) else ""
