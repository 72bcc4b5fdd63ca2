import io
import json
from uuid import uuid4

import pikepdf
import pytest

from signatures.evidence import typesetting
from signatures.models import Call, EvidenceKind, Manner, Phrase, Signature, Signer, Speaker, Step, VoiceCheck
from signatures.reviews import flagging
from signatures.services import calls, signing
from signatures.storage import files
from signatures.viewing import sightings
from speech import audio
from tests import auditing
from tests.records import (
    ALL_CONSENTS,
    STATEMENT,
    attempt,
    heard_as_written,
    make_signature,
    open_call,
    reloaded,
    run_jobs,
    sign,
)
from tests.signatures.evidence.tools import completed, fetched, members_of, text_of

NAMES = (
    *(
        "Zoë Łukasiewicz-Nguyễn",
        "Иван Петров",
        "Ελένη Παππά",
        "محمد عبد الله",
        "שרה כהן",
        "王小明",
        "山田 はなこ",
    ),
    *(
        "김민준",
        "प्रिया शर्मा",
        "রহিম উদ্দিন",
        "கிருஷ்ணன்",
        "สมชาย ใจดี",
        "ኃይሌ ገብሬ",
        "Արամ",
        "ნინო",
        "ਹਰਪ੍ਰੀਤ",
        "សុខា",
        "မောင်",
    ),
)


def certified(signature, outcome=VoiceCheck.REFERENCE, **details):
    reasons = [] if outcome in (VoiceCheck.REFERENCE, VoiceCheck.MATCH) else ["The check had doubts."]
    if (
        flagging.record_voice_check(signature.pk, outcome, reasons=reasons, details=details).review
        == "flagged"
    ):
        auditing.confirm(signature.pk, auditor="second-floor", note="I rang the signer.")
    run_jobs("seal")
    return text_of(fetched(signature.document, EvidenceKind.CERTIFICATE))


def finish(call, manner):
    signing.sign(call.pk, manner)
    heard_as_written(reloaded(call).signature)
    calls.keep_recording(call.pk, audio.silence(1), [])


def words(text):
    return [{"text": word} for word in text.split()]


def test_it_tells_who_said_what_about_which_file(organisation):
    attempt(open_call(signature := make_signature(organisation)), reason="too_few_words")
    sign(
        signature,
        reading={"asked": "i agree to pay", "words": words("i agree pay")},
        digits={"asked": "four two"},
    )
    Call.objects.update(caller="+14155550123")
    text, signature = certified(signature), reloaded(signature)

    hashes = (
        signature.document.sha256,
        signature.reading.recording.sha256,
        signature.signed_in.recording.sha256,
    )
    facts = (
        "Signer a",
        "Test utility",
        STATEMENT,
        "Heard: i agree to pay",
        "Asked: four two",
        "carried by Twilio",
    )
    for fact in (
        *hashes,
        *facts,
        "Given to: being recorded, signing electronically, a voiceprint.",
        "ends in 0123",
        "Other tries 1 more",
    ):
        assert fact in text
    assert "4155550123" not in text
    assert "TEST" not in text


@pytest.mark.parametrize(
    ("outcome", "claim"),
    [
        (VoiceCheck.REFERENCE, "no earlier voice of this signer to compare"),
        (
            VoiceCheck.MATCH,
            "voice like that in 2 earlier signatures of this signer.",
        ),
        (VoiceCheck.MISMATCH, "UNLIKE"),
        (VoiceCheck.INCONCLUSIVE, "could not say"),
        (VoiceCheck.OPTED_OUT, "Not checked"),
    ],
)
def test_it_claims_a_likeness_only_for_a_match(organisation, outcome, claim):
    text = certified(
        sign(make_signature(organisation)),
        outcome,
        score=3.5,
        threshold=1.2,
        compared_with=[str(uuid4()), str(uuid4())],
    )

    assert claim in text
    assert not any(secret in text for secret in ("score", "3.5", "1.2"))  # it would teach an impostor
    assert ("voice like that" in text) == (outcome == VoiceCheck.MATCH)
    assert ("Confirmed by an auditor on" in text) != ("no auditor reviewed" in text)


def test_a_flags_reason_and_an_auditors_name_and_note_are_in_the_bundle_and_not_before_signers(organisation):
    text = certified(signature := sign(make_signature(organisation)), VoiceCheck.MISMATCH)
    trail = members_of(fetched(signature.document, EvidenceKind.BUNDLE))["audit.json"].decode()

    for secret in ("The check had doubts.", "second-floor", "I rang the signer."):
        assert secret in trail
        assert secret not in text


def test_it_opens_with_who_signed_what_when_and_how_before_any_hash(organisation):
    signature = sign(make_signature(organisation))
    opening = certified(signature).partition("SHA-256")[0]

    assert "“Tenancy agreement”, from Test utility, was signed by one person. No check raised" in opening
    assert f"Signed by Signer a Signed {signature.signed_at:%-d %B %Y}" in opening
    assert "How Read the statement" in opening
    assert "NO record that it was shown" in opening


def test_a_doubt_is_in_the_opening_and_a_review_by_chance_is_none(organisation):
    opening = certified(sign(make_signature(organisation)), VoiceCheck.MISMATCH).partition("SHA-256")[0]
    assert "in doubt about one signature" in opening
    assert "held for an auditor, who confirmed it" in opening

    organisation.review_sample_share = 1
    organisation.save()
    sampled = certified(sign(make_signature(organisation, "b")), VoiceCheck.MATCH)
    assert "Confirmed by an auditor" in sampled
    assert "In doubt Nothing." in sampled


def test_it_says_which_pages_were_shown_and_that_the_file_was_downloaded(organisation):
    sightings.note_shown(signature := make_signature(organisation), [1, 2, 3, 7], of=9)
    sightings.note_downloaded(signature)
    text = certified(sign(signature))

    assert "Pages shown: 1–3, 7 of 9." in text
    assert "Downloaded from the signing page on" in text
    assert "NO record" not in text


def test_assent_by_keypad_claims_no_words_or_voice(organisation):
    organisation.allow_keypad_assent = True
    organisation.save()
    finish(open_call(signature := make_signature(organisation), voiceprint=False), Manner.KEYPAD)
    text = certified(signature, VoiceCheck.OPTED_OUT)

    assert "nothing was spoken" in text
    assert "Not given to: a voiceprint" in text
    assert "Asked:" not in text


def test_a_failed_word_check_is_not_hidden_by_the_auditors_confirmation(organisation):
    attempt(call := open_call(signature := make_signature(organisation)), reason="too_few_words")
    finish(call, Manner.SENT_TO_AUDITOR)
    text = certified(signature)

    assert "NOT accepted (too few words)" in text
    assert "Fresh digits" not in text


def test_an_upload_has_only_the_senders_word_for_consent_and_no_fresh_digits(organisation):
    attempt(call := open_call(signature := make_signature(organisation)))
    calls.note_consent(call.pk, consents=ALL_CONSENTS, attested="Our agent read the notice.")
    finish(call, Manner.UPLOADED)
    text = certified(signature)

    for fact in ("no fresh digits were asked", "only the sender's word", "Our agent read the notice."):
        assert fact in text


@pytest.mark.parametrize("speaker", sorted(set(Speaker) - {Speaker.SIGNER}))
def test_someone_who_spoke_for_the_signer_is_never_taken_for_them(organisation, speaker):
    call = open_call(signature := make_signature(organisation))
    calls.note_consent(call.pk, consents=ALL_CONSENTS, speaker=speaker)
    attempt(call)
    attempt(call, Step.DIGITS)
    finish(call, Manner.READ)
    text = certified(signature, VoiceCheck.OPTED_OUT)

    assert f"NOT the signer: the caller said that they were the signer's {speaker.label.lower()}" in text
    assert "someone else spoke" in text


def test_a_repetition_by_sound_claims_no_words_and_its_prompts_are_in_the_bundle(organisation):
    call = open_call(signature := make_signature(organisation))
    owners = {"organisation": organisation, "document": signature.document, "signer": signature.signer}
    with files.storing(prompt := audio.to_wav(audio.silence(0.3)), folder="phrases") as stored:
        Phrase.objects.create(number=1, text="أوافق على العقد", seconds=0.3, **owners, **vars(stored))
    for step in (Step.PHRASE_BY_SOUND, Step.REPETITION, Step.WORDS):
        attempt(call, step, asked="أوافق على العقد", words=words("… …"))
    Call.objects.update(passphrase_matched=True)
    Signer.objects.update(language="ckb")  # which has no second hearing
    Signature.objects.update(statement="أوافق على العقد")
    finish(call, Manner.REPEATED_BY_SOUND)
    text = certified(signature)

    assert (text.count("No words were recognised."), text.count("Heard:")) == (3, 0)
    assert "its audio is in no evidence" in text
    assert members_of(fetched(signature.document, EvidenceKind.BUNDLE))["signature-1/prompt-01.wav"] == prompt


def test_a_test_document_says_so_on_every_page_and_in_its_seal_and_bundle(organisation):
    document = completed(organisation, "a", "b", is_test=True)
    certificate = fetched(document, EvidenceKind.CERTIFICATE)

    with pikepdf.open(io.BytesIO(certificate)) as pdf:
        assert text_of(certificate).count("TEST: NOT A REAL SIGNATURE") == len(pdf.pages) > 1
    with pikepdf.open(io.BytesIO(fetched(document))) as pdf:
        assert str(pdf.Root.AcroForm.Fields[0].V.Reason).startswith("TEST")
    assert json.loads(members_of(fetched(document, EvidenceKind.BUNDLE))["manifest.json"])["is_test"]


def test_names_in_any_script_are_drawn_with_real_glyphs(organisation):
    signature = sign(make_signature(organisation))
    Signature.objects.update(signer_name=" ".join(NAMES))
    text = certified(signature)

    assert "U+" not in text
    assert {"Иван", "王小明", "김민준", "Łukasiewicz-Nguyễn"} <= set(text.split())
    # PDF/A refuses to draw a missing glyph.
    source = f'#set text(font: "Noto Sans")\n{" ".join(NAMES)}'.encode()
    assert typesetting.typst.compile(source, font_paths=typesetting._fonts(), pdf_standards="a-2b")


def test_a_character_that_no_font_has_is_spelt_out_and_none_can_reorder_a_name():
    assert typesetting.legible("ᏣᎳ") == "[Tsa U+13E3][La U+13B3]"
    assert typesetting.legible("a\u202eb\x00") == "a[U+202E]b[U+0000]"


def test_nothing_runs_off_the_page(organisation):
    signature = sign(make_signature(organisation))
    Signature.objects.update(signer_name="W" * 200, statement="\n".join(f"line{n}" for n in range(90)))
    text = certified(signature)

    assert "W" * 200 in text.replace(" ", "")
    assert {f"line{n}" for n in range(90)} <= set(text.split())


def test_markup_in_a_title_stays_text(organisation):
    title = '#read("/etc/passwd") *bold* $x$ <b> \\u{41} ]'

    assert title in text_of(fetched(completed(organisation, title=title)))
