"""Decoding an upload and checking its words. It runs in a process of its own, which imports no Django."""

from collections.abc import Iterator
from dataclasses import dataclass

from compliance.engine.listening import DEFAULT_MIN_SHARE, Turn, listen_for_statement
from compliance.engine.statement import Statement
from compliance.engine.verdict import Reason, Verdict
from speech import audio
from telephony.upload.channels import Channel, signers_channel

DECISIVE = (Reason.ACCEPTED, Reason.REFUSAL, Reason.NEGATION)


@dataclass(frozen=True)
class HeardUpload:
    whole: audio.Samples  # (frames, channels)
    reading: audio.Samples  # the turn that was judged
    verdict: Verdict


def hear_upload(
    data: bytes, channel: Channel | None, statement: Statement, min_share: float | None
) -> HeardUpload:
    """The last turn that reads or refuses the statement decides; failing that, the nearest to a reading."""
    whole = audio.decode_channels(data)
    turns = list(_turns(signers_channel(whole, channel), statement, min_share or DEFAULT_MIN_SHARE))
    decisive = [turn for turn in turns if turn[1].reason in DECISIVE]
    return HeardUpload(
        whole, *(decisive[-1] if decisive else max(turns, key=lambda turn: turn[1].content_heard))
    )


def _turns(
    samples: audio.Samples, statement: Statement, min_share: float
) -> Iterator[tuple[audio.Samples, Verdict]]:
    """The recording cut where a call would end each turn."""
    while len(samples):
        listener, fed = listen_for_statement(statement, min_share), 0
        for chunk in audio.chunks(samples):
            fed += len(chunk)
            if listener.feed(chunk) is Turn.OVER:
                break
        yield samples[:fed], listener.finish()
        samples = samples[fed:]
