"""Keeping what the voice has said. The unit is the sentence, so that a batch shares all that it can."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from django.db import transaction
from django.db.models import QuerySet

import languages
from compliance.statements.parsing import read_text
from signatures.models import Signature
from signatures.services.progress import lock_document
from signatures.storage import files
from speech import audio
from speech.codecs import mulaw
from speech.synthesis import sentences
from speech.synthesis.voices import Voice
from telephony.models import Rendering
from telephony.prompts import Spoken

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]
    voice: Voice

    @property
    def digest(self) -> str:
        parts = (*(file.sha256 for file in self.voice.files), *self.words)
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()


def sentences_of(clip: Spoken, locale: str) -> list[Sentence]:
    words = clip.words or read_text(clip.text, locale).aloud
    return [Sentence(each, languages.of(locale).voice) for each in sentences.split(words)]


def find(signature: Signature, sentence: Sentence) -> audio.Samples | None:
    """Any signature's rendering will do. One whose file is lost is forgotten, so that it is made again."""
    if (row := _any_of(signature, sentence)) is None:
        return None
    try:
        return mulaw.decode(files.read(row))
    except (FileNotFoundError, files.DamagedFileError):
        logger.warning("The rendering in %s is lost.", row.file)
        discard(Rendering.objects.filter(file=row.file))
        return None


def missing(signature: Signature, wanted: Sequence[Sentence]) -> list[Sentence]:
    own = set(Rendering.objects.filter(signature=signature).values_list("digest", flat=True))
    return [sentence for sentence in dict.fromkeys(wanted) if sentence.digest not in own]


def share(signature: Signature, sentence: Sentence) -> bool:
    """Give the signature the file that another has for this sentence, if there is one."""
    if other := _any_of(signature, sentence):
        _note(signature, sentence, files.StoredFile(other.file, other.sha256))
    return other is not None


def keep(signature: Signature, sentence: Sentence, samples: audio.Samples) -> None:
    with files.storing(mulaw.encode(samples), folder="renderings") as stored, transaction.atomic():
        if not _note(signature, sentence, stored):
            files.discard([stored.file])


@transaction.atomic
def discard(rows: QuerySet[Rendering]) -> None:
    files.discard(set(rows.values_list("file", flat=True)))
    rows.delete()


def _any_of(signature: Signature, sentence: Sentence) -> Rendering | None:
    """Never another organisation's, since the time saved would tell what that one has sent."""
    return next(
        iter(Rendering.objects.of(signature.organisation_id).filter(digest=sentence.digest)[:1]), None
    )


@transaction.atomic
def _note(signature: Signature, sentence: Sentence, stored: files.StoredFile) -> bool:
    """False if it is there already, or the document has ended, and perhaps been erased, meanwhile."""
    if not lock_document(signature.document_id).is_unfinished:
        return False
    place = {"organisation_id": signature.organisation_id, "signature": signature, "digest": sentence.digest}
    return Rendering.objects.get_or_create(**place, defaults=asdict(stored))[1]
