"""Running the dialogue: each action that it yields is carried out on the line or in the record."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from uuid import UUID

from compliance.statements.brackets import without_brackets
from signatures.errors import ConflictError
from signatures.models import Call
from signatures.scripts import ScriptStep
from signatures.services import calls, signing
from speech.key_tones import without_key_tones
from telephony import prompts
from telephony.call_me.requests import request_callback
from telephony.dialogue import actions
from telephony.dialogue.context import RequestContext
from telephony.outcomes import CallOutcome, CallOver
from telephony.packs import shipped
from telephony.recognition.attempts import report_of
from telephony.recognition.replies import VoiceReply
from telephony.session import asides
from telephony.session.admission import Admission
from telephony.session.call_context import first_pack, look_up
from telephony.session.call_recorder import CallRecorder, version_of
from telephony.session.call_voice import CallVoice
from telephony.session.conversation import Conversation
from telephony.session.rehearsal import Rehearsal
from telephony.session.threads import in_thread
from telephony.session.timed_line import MAX_CALL_SECONDS
from telephony.session.turn_taking import Heard
from verification.engine.text_dependent import sequences
from verification.engine.text_dependent.engine import AnalysedUtterance
from verification.engine.text_dependent.utterance_verification import agreeing
from verification.voice_requests import answering, requests
from verification.voice_requests.enrolment_audio import EnrolmentAudio
from verification.voice_requests.models import Kind, Purpose, Result

CODE_SECONDS = 120  # for a caller to key a code, however often they ask to hear the request again


def random_digits() -> str:
    return f"{secrets.randbelow(10_000):04}"


class Executor:
    def __init__(
        self,
        dialogue: Callable[[], actions.Flow[CallOutcome]],
        call_id: UUID,
        conversation: Conversation,
        admission: Admission,
        draw_digits: Callable[[], str],
    ) -> None:
        self.call_id, self.conversation, self.admission = call_id, conversation, admission
        self._dialogue, self._rehearsal = dialogue(), Rehearsal(dialogue, draw_digits)

    async def run(self) -> CallOutcome:
        self.conversation.voice = CallVoice(self.call_id)
        self.conversation.pack, answer = await in_thread(first_pack, self.call_id), None
        try:
            while True:
                self._rehearsal.note(answer)
                answer = await self.perform(self._dialogue.send(answer))
        except StopIteration as finished:
            return finished.value
        except CallOver as over:
            return over.outcome
        except calls.CodeReplacedError:
            return CallOutcome.CODE_REPLACED

    async def perform(self, action: actions.Action[Any]) -> Any:
        conversation, line = self.conversation, self.conversation.line
        match action:
            case actions.Say(clips):
                await conversation.say(clips)
            case actions.AskKeys():
                return await conversation.ask_keys(action)
            case actions.Listen():
                return await self._listen(action)
            case actions.UsePack(pack):
                conversation.pack = pack
            case actions.NextLanguage():
                return conversation.pack and await in_thread(shipped.following, conversation.pack)
            case actions.AllowHelp(outcome):
                conversation.on_help_key = outcome
            case actions.StartRecording(hides_keys):
                line.recorder = CallRecorder(hides_keys=hides_keys)
            case actions.Mask(on):
                if line.recorder:
                    line.recorder.mask(on)
            case actions.AwaitCode():
                self.admission.wait(self.call_id, line)
                line.allow(CODE_SECONDS)
            case actions.Admit(holder):
                self.admission.admit(self.call_id, holder)
                line.allow(MAX_CALL_SECONDS)
            case actions.DrawDigits():
                return self._rehearsal.digits()
            case actions.CompleteStep(step, answer, by_key):
                report = replace(self._report_of(step), answer=answer, by_key=by_key)
                return await in_thread(signing.complete_step, self.call_id, report)
            case actions.TrySecret(step, digits):
                return await in_thread(signing.try_secret, self.call_id, self._report_of(step), digits)
            case actions.HearMasked(digits, vocabulary):
                assert line.recorder
                await asides.hear_masked(line.recorder, digits, vocabulary, conversation.recognisers)
            case actions.NoteConsent():
                assert line.recorder
                line.recorder.note_turn()  # nothing has been agreed to that could be taken back
                await in_thread(perform_in_record, action, self.call_id)
            case actions.NoteAsides():
                assert line.recorder
                line.recorder.add_to_timeline(asides.unheard_sounds(line.recorder))
                await in_thread(calls.note_timeline, self.call_id, line.recorder.timeline)
            case _:
                return await in_thread(perform_in_record, action, self.call_id)
        return None

    def _report_of(self, step: ScriptStep) -> signing.StepReport:
        line, caption = self.conversation.line, without_brackets(step.text)[0]
        assert line.recorder
        times = line.recorder.since_playing(caption, next_has_begun=line.is_ahead)
        return signing.StepReport(step.number, *times)

    async def _listen(self, turn: actions.Listen[Any]) -> Any:
        async def answer_early(provisional: Heard) -> None:
            reply = turn.matcher.judge(*provisional, self.call_id)
            await self.conversation.answer_early(self._rehearsal.prompt_after(reply))

        recorder = self.conversation.line.recorder
        hidden_keys = recorder.hidden_keys if recorder else []
        before = len(hidden_keys)
        heard = await self.conversation.listen(turn.clips, turn.matcher, answer_early)
        if not isinstance(heard, Heard):
            return heard
        if recorder:
            recorder.note_turn(len(heard.samples))
        samples = await in_thread(without_key_tones, heard.samples) if hidden_keys[before:] else heard.samples
        return await in_thread(turn.matcher.judge, heard.result, samples, self.call_id)


def perform_in_record(action: actions.Action[Any], call_id: UUID) -> Any:
    """The actions that block, on the database or on arithmetic."""
    match action:
        case actions.LookUp(code):
            return look_up(call_id, code)
        case actions.IsGuessing():
            return calls.is_guessing(call_id)
        case actions.NoteConsent(to_sign, to_voiceprint, speaker, key, after):
            consents = {"recording": to_sign, "signing": to_sign, "voiceprint": to_voiceprint}
            return calls.note_consent(call_id, consents=consents, speaker=speaker, key=key, **_notice(after))
        case actions.NoteRequestConsent(context, agreed, after):
            return requests.note_consent(context.request_id, call_id, agreed=agreed, **_notice(after))
        case actions.DrawWords(among, count):
            among.models  # noqa: B018 (learnt now, so that the caller's answer does not wait for it)
            return sequences.draw(among.vocabulary, count)
        case actions.KeepAttempt(reply, script_step):
            report = report_of(reply.step, reply.asked, reply.verdict)
            report = replace(
                report, reason=reply.doubt or report.reason, scores=reply.scores, script_step=script_step
            )
            return signing.keep_attempt(call_id, report, reply.samples)
        case actions.FindAgreeing(replies):
            return agreeing([reply.frames for reply in replies])
        case actions.CheckPassphrase(replies):
            return answering.check_before_signing(call_id, _analysed(replies))
        case actions.AnswerRequest(context, replies):
            try:
                return _answer_request(context, replies, call_id)
            except ConflictError:  # it ended, or was overtaken, while the caller spoke
                return Result.CANCELLED
        case actions.Sign(manner):
            return signing.sign(call_id, manner)
        case actions.RequestCallback():
            return request_callback(call_id)
        case actions.Decline():
            came_with = Call.objects.values_list("signature", "code_digest").get(pk=call_id)
            return signing.decline(*came_with, call=call_id)
    raise TypeError(f"Nothing performs {action!r}.")


def _notice(clips: tuple[prompts.Clip, ...]) -> dict[str, Any]:
    return {"notice": prompts.text_of(clips), "notice_version": version_of(prompts.render(clips))}


def _answer_request(context: RequestContext, replies: tuple[VoiceReply, ...], call_id: UUID) -> Result:
    request_id, pack, analysed = context.request_id, context.pack, _analysed(replies)
    if context.purpose == Purpose.CHECK:
        return answering.check(request_id, call_id, analysed, [reply.samples for reply in replies])
    if context.purpose == Purpose.IDENTIFY:
        return answering.identify(request_id, analysed[-1])
    own = {word for reply in replies for word in reply.words} if context.kind == Kind.PROMPTED else set()
    audio = EnrolmentAudio(
        [(reply.words, reply.samples) for reply in replies], {word: pack.vocabulary[word] for word in own}
    )
    return answering.enrol(request_id, audio, analysed, {word: pack.models[word] for word in own})


def _analysed(replies: tuple[VoiceReply, ...]) -> list[AnalysedUtterance]:
    return [(reply.words, reply.analysis) for reply in replies]
