import io
import re
import shutil
import zipfile

import numpy as np
import pytest

from compliance.engine.listening import Turn
from partners.messages import wording
from signatures import links
from signatures.errors import InvalidError
from signatures.models import Signer
from signatures.services import calls
from speech import audio
from telephony import prompts
from telephony.packs import folders, library, shipped
from telephony.packs.folders import PackError
from telephony.prompts import Prompt
from telephony.recognition.sound_listener import SoundListener
from telephony.session.call_context import first_pack
from tests.records import make_signature, reloaded
from verification.voice_requests.prints import choice_for

WORDS = prompts.VOCABULARY[:5]


@pytest.fixture
def folder(tmp_path):
    """Five of the English words, in two voices."""
    for voice in ("john", "cori"):
        (tmp_path / "vocabulary" / voice).mkdir(parents=True)
        for word in WORDS:
            shutil.copy(prompts.ENGLISH / f"vocabulary/{voice}/{word}.wav", tmp_path / "vocabulary" / voice)
    return tmp_path


def problems_of(entries, **options):
    with pytest.raises(PackError) as refusal:
        folders.read_pack("xx", entries, **{"english_prompts": True} | options)
    return list(refusal.value.problems)


def test_the_shipped_pack_passes_the_checks_that_any_other_must():
    untranslated = {prompt.name.lower() for prompt in set(Prompt) - set(prompts.TRANSLATED)}
    entries = [entry for entry in folders.in_folder(prompts.ENGLISH) if entry.path.stem not in untranslated]

    pack = folders.read_pack("en", entries)

    assert (set(pack.vocabulary), set(pack.prompts)) == (set(prompts.VOCABULARY), set(prompts.TRANSLATED))


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (None, "is missing"),
        (np.zeros_like, "holds no speech"),
        (
            lambda sound: (sound * 30.0).clip(-32767, 32767).astype(np.int16),
            "is clipped: it was recorded too loudly",
        ),
        (lambda sound: sound[np.abs(sound).argmax() :], "is clipped: its start is cut off"),
        (
            lambda sound: sound[: np.abs(sound[: -audio.RATE // 10]).argmax() + 80],
            "is clipped: its end is cut off",
        ),
        (lambda sound: prompts.sound_of(Prompt.NOTICE), "is longer than two seconds"),
    ],
)
def test_a_spoilt_recording_is_named(folder, spoil, fault):
    path = folder / "vocabulary/john/yellow.wav"
    path.write_bytes(audio.to_wav(spoil(audio.load(path)))) if spoil else path.unlink()

    assert problems_of(folders.in_folder(folder)) == [f"The word “yellow” in the voice “john” {fault}."]


def test_two_words_that_sound_alike_are_named(folder):
    for voice in (folder / "vocabulary").iterdir():
        (voice / "تفاحة.wav").write_bytes(audio.to_wav(audio.load(voice / "apple.wav") // 2))

    assert problems_of(folders.in_folder(folder)) == ["The words “apple” and “تفاحة” sound too alike."]


def test_missing_unknown_and_broken_files_are_all_named_at_once(folder):
    (folder / "prompts").mkdir()
    shutil.copy(prompts.path_of(Prompt.NOTICE), folder / "prompts/notise.wav")
    shutil.copy(prompts.path_of(Prompt.GREETING), folder / "prompts")
    (folder / "prompts/goodbye.wav").write_text("not audio")
    (folder / "prompts/.DS_Store").write_text("left by a desktop")

    broken, unknown, missing = problems_of(folders.in_folder(folder), english_prompts=False)

    assert "prompts/goodbye.wav" in broken
    assert "“notise”" in unknown
    assert missing.startswith("These prompts are missing: ask_code, code_slip")


def test_a_zip_is_read_no_further_than_the_limits():
    def zipped(members):
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in members.items():
                archive.writestr(name, data)
        return folders.in_zip(file)

    assert "larger than" in problems_of(zipped({"xx/prompts/notice.wav": bytes(30_000_000)}))[0]
    assert "The limit is" in problems_of(zipped({f"vocabulary/a/{n}.wav": b"" for n in range(500)}))[0]
    with pytest.raises(PackError, match="not a ZIP"):
        folders.in_zip(io.BytesIO(b"PK, but no more"))


def test_a_call_uses_the_nearest_pack_of_its_own_organisation(organisation, other_organisation, folder):
    (folder / "prompts").mkdir()
    shutil.copy(prompts.path_of(Prompt.SIGNED), folder / "prompts/goodbye.wav")
    for language in ("pt", "pt-BR", "pt"):
        library.add(organisation, language, folders.in_folder(folder), english_prompts=True, by="test")

    chosen = [library.pack_for(organisation.pk, tag) for tag in ("pt-BR", "pt-PT", "ar")]
    goodbye, notice = chosen[0].spoken((Prompt.GOODBYE, Prompt.NOTICE))

    assert [pack.language for pack in chosen] == ["pt-br", "pt", "en"]
    assert library.pack_for(other_organisation.pk, "pt") is shipped.pack_of("en")
    assert np.array_equal(goodbye.samples, prompts.sound_of(Prompt.SIGNED))
    assert (goodbye.caption, notice) == ("[pt-br] Goodbye.", Prompt.NOTICE)


def test_a_translated_script_captions_what_the_pack_plays_and_the_record_keeps_the_english(
    organisation, folder
):
    (folder / "prompts").mkdir()
    for prompt in (Prompt.SIGNED, Prompt.GOODBYE):
        shutil.copy(prompts.path_of(prompt), folder / "prompts")
    (folder / "script.tsv").write_text("prompts/goodbye.wav\tHwyl fawr.\nprompts/once_more.wav\tEto.\n")

    row = add_welsh(organisation, folder)
    played = library.load(row).spoken((Prompt.ONCE_MORE, Prompt.SIGNED, Prompt.GOODBYE))

    translated_from = "Thank you. Your signature has been recorded."
    assert prompts.captions_of(played) == f"{Prompt.ONCE_MORE.value} [cy] {translated_from} Hwyl fawr."
    assert prompts.text_of(played).endswith("[cy] Goodbye.")
    assert row.captions_in_english == len(prompts.TRANSLATED) - 1


def add_welsh(organisation, folder, **number):
    return library.add(
        organisation, "cy", folders.in_folder(folder), english_prompts=True, by="test", **number
    )


@pytest.mark.parametrize(
    ("dialled", "language"),
    [("+442079460123", "cy"), ("442079460123", "cy"), ("02079460123", "cy"), ("9460123", "en"), ("", "en")],
)
def test_the_number_dialled_settles_the_language_of_the_greeting(organisation, folder, dialled, language):
    add_welsh(organisation, folder, number="+44 20 7946 0123")

    assert first_pack(calls.ring(route="twilio", carrier_id="CA1", dialled=dialled).pk).language == language


def test_a_number_outlives_a_new_recording_and_has_one_language(organisation, other_organisation, folder):
    add_welsh(organisation, folder, number="(202) 555-0122")

    assert add_welsh(organisation, folder).number == "+12025550122"
    with pytest.raises(InvalidError, match="already belongs to “cy” of Test utility"):
        add_welsh(other_organisation, folder, number="+12025550122")
    assert add_welsh(organisation, folder, number="").number == ""


def test_a_signer_is_given_the_number_of_their_language_everywhere(
    api, organisation, folder, client, settings
):
    settings.SAYSO_PHONE_NUMBER = "+12025550100"
    add_welsh(organisation, folder, number="+12025550122")

    def numbers_given(language):
        signature = make_signature(organisation, language)
        Signer.objects.filter(pk=signature.signer_id).update(language=language)
        page = client.get(links.url_for(signature)).text
        return {
            api.read(f"signatures/{signature.pk}")["number_to_call"][-4:],
            wording.facts(reloaded(signature))["number"][-4:],
            re.search(r"tel:\+\d+", page)[0][-4:],
        }

    assert (numbers_given("cy-GB"), numbers_given("cym")) == ({"0122"}, {"0100"})


def test_a_turn_waits_longer_for_a_caller_who_has_only_begun():
    def seconds_until_over(words):
        listener, speech = (
            SoundListener(choice_for("prompted"), 1.8),
            prompts.render(shipped.pack_of("en").say(words)),
        )
        assert listener.feed(audio.silence(3)) is Turn.WAITING
        listener.feed(speech)
        return next(count / 10 for count in range(60) if listener.feed(audio.silence(0.1)) is Turn.OVER)

    assert 1 < seconds_until_over(WORDS[:3]) < 2 < seconds_until_over(WORDS[:1]) < 3.5
