"""The language of what a signer reads: pages, messages, letters, marks and certificates."""

from django.utils import translation

from languages import primary
from signatures.models import Signer


def translated_into(tag: str) -> str | None:
    """The code of the texts that suit this language, if Sayso or the operator has any."""
    if not translation.check_for_language(tag):
        return None
    with translation.override(tag):
        # Translators: the code of the language that you are translating into, such as es or pt-br.
        code = translation.pgettext("language code", "en")
    # Django has words of its own in many languages, which must not be mixed into English sentences.
    return code if code != "en" or primary(tag) == "en" else None


def written_language(signer: Signer) -> str:
    return translated_into(signer.language) or signer.organisation.language
