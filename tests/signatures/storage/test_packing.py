import hashlib
import io
import wave

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signatures.models import Recording, Step
from signatures.services import calls, signing
from signatures.storage import files, packing
from speech import audio
from speech.codecs import mulaw
from tests.records import make_signature, open_call, reloaded

SECOND = audio.RATE


def noise(frames, seed=0):
    return mulaw.decode(np.random.default_rng(seed).bytes(frames))


def unpacked(packed, *others):
    return packing.unpack(packed, lambda stored: others[int(stored.file)])


def named(*others):
    return [
        (packing.StoredFile(str(at), hashlib.sha256(each).hexdigest()), each)
        for at, each in enumerate(others)
    ]


@given(
    st.lists(st.integers(-32768, 32767) | st.just(0), max_size=30),
    st.integers(0, 3 * SECOND),
    st.booleans(),
    st.lists(st.tuples(st.integers(0, 3 * SECOND), st.integers(0, 2 * SECOND)), max_size=4),
)
def test_any_sound_comes_back_exactly_however_its_turns_overlap(odd, frames, stereo, cuts):
    mono = np.concatenate([np.array(odd, np.int16), noise(frames), audio.silence(0.6), noise(frames, 1)])
    sound = np.stack([mono[::-1], mono], axis=1) if stereo else mono
    turns = [audio.to_wav(mono[start : start + length]) for start, length in cuts]

    assert unpacked(packing.pack_sound(sound, named(*turns)), *turns) == audio.to_wav(sound)


@pytest.mark.parametrize("frames", [0, packing.BLOCK + 1])
def test_telephone_sound_takes_no_more_than_its_byte_a_sample(frames):
    packed = packing.pack_sound(sound := noise(frames), [])

    assert unpacked(packed) == audio.to_wav(sound)
    assert len(packed) < 1.01 * frames + 200


def test_what_was_once_packed_still_opens():
    recipe = (
        b'{"frames": 4, "channels": 2, "block": 524288, "borrowed": [["0", "", ['
        b'[0, 1, 0, 2]]]], "streams": [16, 12]}\n'
    )
    streams = bytes.fromhex("780163fccfa0c3f09f8111000ae3022d7801ab676ce8070003920190")
    sound = np.array([[1, 0], [5, 8], [-7, -32124], [300, 132]], np.int16)

    assert unpacked(recipe + streams, audio.to_wav(sound[1:3, 0])) == audio.to_wav(sound)


@pytest.mark.parametrize("shape", [(0,), (5,), (5, 2)])
def test_a_wav_file_is_byte_for_byte_what_released_hashes_were_taken_of(shape):
    sound = noise(int(np.prod(shape))).reshape(shape)
    with wave.open(file := io.BytesIO(), "wb") as wav:
        wav.setparams((len(shape), 2, audio.RATE, len(sound), "NONE", ""))
        wav.writeframes(sound.tobytes())

    assert audio.to_wav(sound) == file.getvalue()


def test_a_stretch_that_is_not_the_other_files_is_never_left_out():
    [(other, _)] = named(b"original")

    assert (
        unpacked(packing.pack(b"an original.", [packing.Repeat(3, 11, other)]), b"original")
        == b"an original."
    )
    with pytest.raises(ValueError, match="not those"):
        packing.pack(b"an original.", [packing.Repeat(2, 10, other)])


def test_a_senders_file_that_looks_packed_is_only_itself(organisation):
    with files.storing(lookalike := packing.pack_sound(noise(9), []), folder="documents") as stored:
        assert files.read(stored) == lookalike


@pytest.fixture
def call(organisation):
    """Its one turn is seconds 1 to 9 of `noise`, with a little muted."""
    call, turn = open_call(make_signature(organisation)), noise(10 * SECOND)[SECOND:-SECOND]
    turn[3 * SECOND : 3 * SECOND + 100] = 0
    signing.keep_attempt(call.pk, signing.AttemptReport(Step.STATEMENT, "", True, "", [], [], 0, 0), turn)
    return call


def test_a_whole_call_does_not_store_its_turns_again(call):
    sound = np.stack([noise(10 * SECOND), audio.silence(10)], axis=1)
    calls.keep_recording(call.pk, sound, [])
    whole = reloaded(call).recording

    assert files.read(whole) == audio.to_wav(sound)
    assert len(files.store.get(whole.file)) < 3 * SECOND


def test_a_whole_call_is_kept_although_a_turn_was_lost(call):
    files.store.destroy(Recording.objects.get().file)
    calls.keep_recording(call.pk, noise(10 * SECOND), [])

    assert files.read(reloaded(call).recording) == audio.to_wav(noise(10 * SECOND))
