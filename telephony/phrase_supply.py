"""Checking the recordings that a partner supplies for repeat after me."""

from collections.abc import Sequence

from compliance.engine.statement import StatementError
from compliance.statements.parsing import read_text
from compliance.statements.phrasing import terms_cut
from languages import primary
from signatures.errors import ConflictError, InvalidError
from signatures.models import Phrase, Signature
from signatures.services import phrases
from speech import audio

SHORTEST, LONGEST = 0.6, 10.0  # seconds: of speech, and of the whole recording
LEAST_SPEECH = 3.0  # seconds in all the phrases, to carry a voice


def supply(
    signature: Signature, texts: Sequence[str], recordings: Sequence[bytes], *, by: str
) -> list[Phrase]:
    if signature.has_script:
        raise ConflictError("Sayso speaks a script itself, so it takes no recordings of phrases.")
    if len(texts) != len(recordings):
        raise InvalidError("files", f"There are {len(texts)} phrases and {len(recordings)} files.")
    if _bare("".join(texts)) != _bare(signature.statement):
        raise InvalidError(
            "phrases", "Joined in order, the phrases must be the signer's statement, to the letter."
        )
    if primary(signature.locale) == primary(signature.signer.language):
        _require_whole_terms(signature, texts)
    sounds, spoken = zip(
        *(_decoded(data, f"files.{index}") for index, data in enumerate(recordings)), strict=True
    )
    if sum(spoken) < LEAST_SPEECH:
        raise InvalidError(
            "files", f"The phrases need {LEAST_SPEECH:.0f} s of speech in all, to carry a voice."
        )
    return phrases.supply(signature.pk, list(zip(texts, sounds, strict=True)), by=by)


def _decoded(data: bytes, field: str) -> tuple[audio.Samples, float]:
    # It loads the speech models, and the URLs import this module.
    from verification.engine.text_dependent.turn import PreparedTurn

    try:
        sound = audio.decode_intact(data)
    except audio.AudioError as error:
        raise InvalidError(field, str(error)) from error
    if audio.seconds(sound) > LONGEST:
        raise InvalidError(field, f"Nobody can repeat more than {LONGEST:.0f} s. Split this phrase.")
    if (spoken := PreparedTurn.of(sound).seconds) < SHORTEST:
        raise InvalidError(field, "This recording holds too little speech. Join the phrase to its neighbour.")
    return sound, spoken


def _require_whole_terms(signature: Signature, texts: Sequence[str]) -> None:
    """Each phrase is checked alone, so an amount or a "do not agree" cut in two would go unchecked."""
    try:
        whole = read_text(signature.statement, signature.locale)
        parts = [read_text(text, signature.locale) for text in texts]
    except StatementError as error:
        raise InvalidError("phrases", str(error)) from error
    if not all(part.parts for part in parts):
        raise InvalidError("phrases", "Every phrase needs a word.")
    if cut := terms_cut(whole, parts):
        raise InvalidError("phrases", f"The term “{cut[0]}” must lie whole within one phrase.")


def _bare(text: str) -> str:
    return "".join(text.split())
