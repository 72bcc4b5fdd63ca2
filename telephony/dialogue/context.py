"""What the dialogue is told of its caller: their language, and what their access code stands for."""

from dataclasses import dataclass
from uuid import UUID

from compliance.engine.listening import DEFAULT_MIN_SHARE
from compliance.engine.statement import Statement
from languages.en.vocabulary import VOCABULARY as ENGLISH
from languages.vocabulary import Vocabulary
from signatures.scripts import ScriptStep
from signatures.signing_status import SigningStatus
from telephony.packs.pack import Pack
from telephony.prompts import Recorded, Spoken
from verification.voice_requests.models import Kind, Purpose


@dataclass(frozen=True)
class CodeHolder:
    """What a caller's code has shown about them."""

    code_digest: str
    organisation_id: UUID
    is_test: bool


@dataclass(frozen=True)
class PlayedPhrase:
    text: str
    clip: Recorded | Spoken
    statement: Statement | None  # None where the recogniser does not know the language


@dataclass(frozen=True)
class PlayedStep:
    step: ScriptStep
    statement: Statement | None = None  # of a step that is read
    phrases: tuple[PlayedPhrase, ...] = ()  # of one that is repeated, or may be on request


@dataclass(frozen=True)
class CallContext:
    holder: CodeHolder
    pack: Pack
    has_help_line: bool = False
    own_words: Pack | None = None  # those that the caller has enrolled, where the call asks for them


@dataclass(frozen=True, kw_only=True)
class SigningContext(CallContext):
    status: SigningStatus
    script: tuple[PlayedStep, ...] = ()
    vocabulary: Vocabulary = ENGLISH  # of the script's language
    has_voice: bool = False  # whether any text can be `Spoken`
    naming: tuple[Spoken, ...] = ()  # who sent what
    min_share: float = DEFAULT_MIN_SHARE  # of the content words
    allows_keypad: bool = False
    needs_passphrase: bool = False
    must_be_rung: bool = False  # and this call is not one that Sayso placed
    asks_for_voiceprint: bool = True


@dataclass(frozen=True, kw_only=True)
class RequestContext(CallContext):
    request_id: UUID
    is_open: bool
    purpose: Purpose
    kind: Kind
