"""Interviews put together from turns of speech, with the agent on the left and the signer on the right."""

import io
import json
from pathlib import Path

import numpy as np

from speech import audio
from telephony.prompts import Prompt, sound_of

# Sayso's own prompts are the only shipped speech whose words are short and known.
NOTICE, QUESTION, REQUEST = Prompt.CALL_BACK, Prompt.WRONG_DIGITS, Prompt.ASK_PASSPHRASE
YES = audio.load(Path(__file__).with_name("yes.wav"))  # "Yes, I do", in the demo signer's synthetic voice
SCRIPT = [
    {"say": NOTICE.value},
    {"ask": QUESTION.value, "answer": "yes", "id": "agreed"},
    {"ask": REQUEST.value, "answer": "free"},
]


def agent(said):
    return np.column_stack([sound := _sound(said), 0 * sound])


def signer(said):
    return agent(said)[:, ::-1]


def interview(*turns, echo=0.0):
    """With an `echo`, each channel is heard in the other a fifth of a second later."""
    pause = agent(audio.silence(0.5))
    sound = np.concatenate([pause, *(part for turn in turns for part in (turn, pause))])
    hiss = np.random.default_rng(0).normal(0, 20, sound.shape)
    return (sound + hiss + echo * np.roll(sound[:, ::-1], audio.RATE // 5, axis=0)).astype(np.int16)


def honest_turns():
    return [agent(NOTICE), agent(QUESTION), signer(YES), agent(REQUEST), signer(Prompt.TOO_NOISY)]


def post(api, signature_id, sound, **fields):
    data = sound if isinstance(sound, bytes) else audio.to_wav(sound)
    form = {"consent": "Agreed at 00:02.", "voiceprint_consent": "true", "channel": "right"} | fields
    given = {name: value for name, value in form.items() if value is not None}
    return api.post(f"/api/v1/signatures/{signature_id}/recording", given | {"file": io.BytesIO(data)})


def shared_case(shared, name):
    """Its details, and its sound."""
    folder = shared / "cases" / "interview"
    sound = audio.decode_channels((folder / f"{name}.wav").read_bytes()).sound
    return json.loads((folder / "interview.json").read_text()), sound


def _sound(said):
    return said if isinstance(said, np.ndarray) else sound_of(said)
