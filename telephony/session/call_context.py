"""Reading a call's context from the record."""

import logging
from contextlib import suppress
from uuid import UUID

import languages
from compliance.engine.listening import DEFAULT_MIN_SHARE
from compliance.engine.statement import Statement, StatementError
from compliance.statements.parsing import read_text
from compliance.statements.phrasing import phrases
from signatures import access_codes
from signatures.models import Call, Organisation, Signature
from signatures.own_voice import can_speak
from signatures.scripts import RECITALS, ScriptStep, StepKind
from signatures.services import calls, preconditions, signing
from signatures.services.origin import PLACED
from signatures.signing_status import SigningStatus
from signatures.storage import files
from speech import audio
from telephony import numbers
from telephony.dialogue.context import CodeHolder, PlayedPhrase, PlayedStep, RequestContext, SigningContext
from telephony.outcomes import CallOutcome, CallOver
from telephony.packs import library, shipped
from telephony.packs.availability import CallLanguages
from telephony.packs.pack import Pack
from telephony.prompts import Recorded, Spoken
from telephony.voice.texts import naming
from verification.voice_requests import enrolments, identification, requests
from verification.voice_requests.enrolment_audio import EnrolmentAudio
from verification.voice_requests.models import MAX_FAILURES, Kind, Purpose, VoiceRequest

logger = logging.getLogger(__name__)


def first_pack(call_id: UUID) -> Pack:
    """The language to begin in: that of the call's signer if it has one, or else of the number dialled."""
    call = Call.objects.select_related("signature__signer").get(pk=call_id)
    if call.signature:
        return library.pack_for(call.signature.organisation_id, call.signature.signer.language)
    if own := numbers.pack_answering(call.dialled):
        return library.load(own)
    # The main number is shared by every organisation.
    homes = {languages.primary(each) for each in Organisation.objects.values_list("locale", flat=True)}
    return shipped.pack_of(homes.pop() if len(homes) == 1 else "en")


def look_up(call_id: UUID, code: str | None) -> SigningContext | RequestContext | None:
    if code and (request := requests.find(code)) and not access_codes.find(code):
        calls.note_help_line(call_id, request.organisation, is_test=request.is_test)
        return _request_context(request)
    signature = calls.connect(call_id, code) if code else _known_signature(call_id)
    return _signing_context(signature, call_id) if signature else None


def _known_signature(call_id: UUID) -> Signature | None:
    call = Call.objects.get(pk=call_id)
    if call.signature and call.signature.code_digest != call.code_digest:
        raise calls.CodeReplacedError
    return call.signature


def _signing_context(signature: Signature, call_id: UUID) -> SigningContext:
    organisation, status = signature.organisation, signing.status_of(signature)
    pack = library.pack_for(organisation.pk, signature.signer.language)
    holder = CodeHolder(signature.code_digest, organisation.pk, signature.document.is_test)
    if status is not SigningStatus.OPEN:
        return SigningContext(holder, pack, status=status)
    if not CallLanguages(organisation.pk).include(signature.signer.language):
        raise CallOver(CallOutcome.NO_LANGUAGE)
    has_voice = can_speak(signature.locale)
    script = tuple(_played(step, signature) for step in signature.steps)
    if signature.has_script and not has_voice and any(map(_needs_voice, script)):
        logger.error("No voice is installed for %s, so a script cannot be spoken.", signature.locale)
        raise CallOver(CallOutcome.FAULT)
    return SigningContext(
        holder,
        pack,
        has_help_line=bool(organisation.help_line),
        own_words=None if pack.sayable else own_words(signature.signer_id, unlocked=True),
        status=status,
        script=script,
        vocabulary=languages.of(signature.locale).vocabulary,
        has_voice=has_voice,
        naming=naming(signature) if has_voice else (),
        min_share=organisation.min_share_of_words or DEFAULT_MIN_SHARE,
        allows_keypad=organisation.allow_keypad_assent,
        needs_passphrase=signature.needs_passphrase,
        must_be_rung=signature.needs_callback and Call.objects.get(pk=call_id).route != PLACED,
        asks_for_voiceprint=signature.needs_passphrase or not organisation.keep_no_voiceprints,
    )


def _played(step: ScriptStep, signature: Signature) -> PlayedStep:
    if step.kind not in RECITALS:
        return PlayedStep(step)
    if step.kind == StepKind.READ and not signature.by_repetition:
        on_request = _spoken_phrases(step, signature.locale) if can_speak(signature.locale) else ()
        return PlayedStep(step, read_text(step.text, signature.locale), on_request)
    return PlayedStep(step, phrases=_partners_phrases(signature) or _spoken_phrases(step, signature.locale))


def _needs_voice(played: PlayedStep) -> bool:
    return played.step.kind not in RECITALS or any(isinstance(each.clip, Spoken) for each in played.phrases)


def _spoken_phrases(step: ScriptStep, locale: str) -> tuple[PlayedPhrase, ...]:
    texts = phrases(step.text, locale)
    return tuple(PlayedPhrase(text, Spoken(text), read_text(text, locale)) for text in texts)


def _partners_phrases(signature: Signature) -> tuple[PlayedPhrase, ...]:
    rows = list(preconditions.phrases_of(signature))
    statements: list[Statement | None] = [None] * len(rows)
    if not signature.by_sound:
        with suppress(StatementError):  # their language was changed after the phrases came
            statements = [read_text(row.text, signature.locale) for row in rows]
    return tuple(
        PlayedPhrase(row.text, Recorded(row.text, audio.decode(files.read(row))), statement)
        for row, statement in zip(rows, statements, strict=True)
    )


def _request_context(request: VoiceRequest) -> RequestContext:
    is_open, own = requests.open_requests().filter(pk=request.pk).exists(), None
    is_open &= CallLanguages(request.organisation_id).include(request.language)
    if is_open and (request.purpose, request.kind) == (Purpose.CHECK, Kind.PROMPTED) and request.signer_id:
        own = own_words(request.signer_id)
        is_open = own is not None
    if is_open and request.purpose == Purpose.IDENTIFY:
        identification.refreshed_index(request)  # now, while the caller hears the notice
    return RequestContext(
        CodeHolder(request.code_digest, request.organisation_id, request.is_test),
        library.pack_for(request.organisation_id, request.language),
        has_help_line=bool(request.organisation.help_line),
        own_words=own,
        request_id=request.pk,
        is_open=is_open,
        purpose=Purpose(request.purpose),
        kind=Kind(request.kind),
    )


def own_words(signer_id: UUID, *, unlocked: bool = False) -> Pack | None:
    """The signer's five words, as they were played at enrolment."""
    row = enrolments.of(signer_id, Kind.PROMPTED).first()
    if row is None or (unlocked and row.failures >= MAX_FAILURES):
        return None
    return Pack(row.language, EnrolmentAudio.of(row).prompts)
