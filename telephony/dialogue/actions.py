"""What the dialogue can ask for, and the answer that each request brings back."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from languages.vocabulary import Vocabulary
from signatures.models import Manner, Speaker
from signatures.scripts import ScriptStep
from signatures.signing_status import SigningStatus
from speech.hmm.word_hmms import Words
from telephony.dialogue.context import CodeHolder, RequestContext, SigningContext
from telephony.outcomes import CallOutcome
from telephony.packs.pack import Pack
from telephony.prompts import Clip
from telephony.recognition.matchers import AnyReply, Matcher
from telephony.recognition.replies import Reply, VoiceReply
from verification.voice_requests.models import Result

STRAY_DIGITS = 2

Answer = TypeVar("Answer")
Flow = Generator["Action[Any]", Any, Answer]


class Action(Generic[Answer]):
    """`answer = yield from SomeAction()` hands the action to the executor."""

    def __iter__(self) -> Flow[Answer]:
        return (yield self)


# On the line


@dataclass(frozen=True)
class Say(Action[None]):
    """Play to the end: no answer cuts it short."""

    clips: tuple[Clip, ...]


@dataclass(frozen=True)
class AskKeys(Action[str]):
    """Play, and collect up to `count` digits. The answer is empty if none came in time."""

    clips: tuple[Clip, ...]
    count: int = 1
    strays: int = 0  # up to this many digits, as the prompt begins, are the overrun of an earlier entry
    other_key: str = ""  # pressed before any digit, it is the answer


@dataclass(frozen=True)
class Listen(Action[AnyReply | None]):
    """Play, and judge the caller's turn. The answer is None if the recogniser failed.

    If the caller presses one of the matcher's `keys` instead, the answer is that key.
    """

    clips: tuple[Clip, ...]
    matcher: Matcher[AnyReply]
    offer: tuple[Clip, ...] = ()  # of another way to answer, for a caller who has said nothing


@dataclass(frozen=True)
class UsePack(Action[None]):
    """From here on, prompts are played in this language."""

    pack: Pack


@dataclass(frozen=True)
class NextLanguage(Action[Pack | None]):
    """The one to offer a caller who is not yet known."""


@dataclass(frozen=True)
class StartRecording(Action[None]):
    """From here on the whole call is kept."""

    hides_keys: bool = False  # every digit and its tones, since a secret may be keyed outside its step


@dataclass(frozen=True)
class Mask(Action[None]):
    """While on, the call's recording keeps silence in place of the caller."""

    on: bool


@dataclass(frozen=True)
class AllowHelp(Action[None]):
    """From here on the help key ends the call, with this outcome. With None it is a digit like any other."""

    outcome: CallOutcome | None


@dataclass(frozen=True)
class AwaitCode(Action[None]):
    """From here on the caller is a stranger, with little time. It ends the call if there is no room."""


@dataclass(frozen=True)
class Admit(Action[None]):
    """From here on the caller holds a line. It ends the call if none is free for them."""

    holder: CodeHolder


# In the record


@dataclass(frozen=True)
class LookUp(Action[SigningContext | RequestContext | None]):
    code: str | None  # None asks whether the call already has its signature, as one from a signer's link does


@dataclass(frozen=True)
class IsGuessing(Action[bool]):
    pass


@dataclass(frozen=True)
class NoteConsent(Action[None]):
    to_sign: bool
    to_voiceprint: bool
    speaker: Speaker
    key: str
    after: tuple[Clip, ...]


@dataclass(frozen=True)
class NoteRequestConsent(Action[None]):
    context: RequestContext
    agreed: bool
    after: tuple[Clip, ...]


@dataclass(frozen=True)
class DrawDigits(Action[str]):
    pass


@dataclass(frozen=True)
class DrawWords(Action[Words]):
    among: Pack
    count: int


@dataclass(frozen=True)
class KeepAttempt(Action[SigningStatus]):
    reply: Reply
    script_step: int = 1


@dataclass(frozen=True)
class CompleteStep(Action[SigningStatus]):
    step: ScriptStep
    answer: str = ""
    by_key: bool = False


@dataclass(frozen=True)
class TrySecret(Action[tuple[bool, SigningStatus]]):
    """Whether these are the step's digits."""

    step: ScriptStep
    digits: str = field(repr=False)


@dataclass(frozen=True)
class HearMasked(Action[None]):
    """Note a doubt if the caller seemed to refuse while they were asked for this secret."""

    digits: str = field(repr=False)
    vocabulary: Vocabulary


@dataclass(frozen=True)
class NoteAsides(Action[None]):
    """Tell the record what the caller may have said outside their turns."""


@dataclass(frozen=True)
class FindAgreeing(Action[list[int]]):
    """The places of the most replies that are the same passphrase."""

    replies: tuple[VoiceReply, ...]


@dataclass(frozen=True)
class CheckPassphrase(Action[Result]):
    """The second factor of a signing call."""

    replies: tuple[VoiceReply, ...]


@dataclass(frozen=True)
class AnswerRequest(Action[Result]):
    """Enrol, check or identify, as the request asks. PENDING calls for another try."""

    context: RequestContext
    replies: tuple[VoiceReply, ...]


@dataclass(frozen=True)
class Sign(Action[SigningStatus]):
    manner: Manner


@dataclass(frozen=True)
class RequestCallback(Action[bool]):
    """Have the signer's number on file rung, once this call has ended."""


@dataclass(frozen=True)
class Decline(Action[SigningStatus]):
    pass
