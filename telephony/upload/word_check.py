"""Decoding an upload and checking its words. It imports no Django, so that a process apart can run it."""

from dataclasses import dataclass

import languages
from compliance.interview.findings import Findings, SwappedChannelsError
from signatures.scripts import Script, is_statement
from speech import audio
from speech.codecs.decoding import Decoded, Loss
from speech.word_model import OpenModel, WordModel
from telephony.upload.channels import Channel, ChannelError, signers_channel, two_sides

SHORT_SECONDS = 5 * 60  # a longer file is left to a worker, and a statement in it is searched for
MAX_SECONDS = 2 * 60 * 60


class ExcerptError(ValueError):
    """Nothing lies between the start and the end that were given."""


@dataclass(frozen=True)
class Expected:
    """What an upload should hold, and what is to hear it."""

    script: Script
    locale: str = "en-US"
    signer_name: str = ""
    min_share: float | None = None
    word_model: WordModel | None = None
    open_model: OpenModel | None = None


@dataclass(frozen=True)
class HeardUpload:
    kept: Decoded  # from the start to the end that were given
    findings: Findings


def hear_upload(
    data: bytes,
    expected: Expected,
    channel: Channel | None = None,
    start: float = 0,
    end: float | None = None,
) -> HeardUpload:
    """A short file. Raises TooLongError for any other."""
    return hear_sound(excerpt(audio.decode_channels(data, SHORT_SECONDS), start, end), expected, channel)


def excerpt(whole: Decoded, start: float, end: float | None) -> Decoded:
    sound = whole.sound[round(start * audio.RATE) : None if end is None else round(end * audio.RATE)]
    if len(sound) == 0:
        raise ExcerptError(
            f"There is no sound there. The recording lasts {audio.seconds(whole.sound):.1f} s."
        )
    inside = (each for each in whole.losses if start <= each.at and (end is None or each.at <= end))
    return Decoded(sound, tuple(Loss(round(each.at - start, 1), each.seconds) for each in inside))


def hear_sound(kept: Decoded, expected: Expected, channel: Channel | None) -> HeardUpload:
    # Imported here, so that only a process that hears uploads loads the speech models.
    from compliance.engine.listening import DEFAULT_MIN_SHARE
    from compliance.interview.following import follow, take_as_reading
    from compliance.interview.hearing import Recognisers

    script, locale = expected.script, expected.locale
    hear = Recognisers(
        languages.of(locale).vocabulary,
        expected.signer_name,
        expected.min_share or DEFAULT_MIN_SHARE,
        expected.word_model,
        expected.open_model,
    )
    if is_statement(script) and audio.seconds(kept.sound) <= SHORT_SECONDS:
        return HeardUpload(
            kept, take_as_reading(script[0], locale, signers_channel(kept.sound, channel), hear)
        )
    try:
        return HeardUpload(kept, follow(script, locale, *two_sides(kept.sound, channel), hear))
    except SwappedChannelsError as error:
        raise ChannelError(str(error)) from error
