"""The line's clock, on lines that lose audio or hold it up."""

import asyncio
from contextlib import suppress
from types import SimpleNamespace

import pytest

from speech import audio
from telephony.carriers.asterisk.audio_socket import AsteriskLine
from telephony.carriers.browser.stream import BrowserLine
from telephony.carriers.twilio.stream import TwilioLine
from telephony.session import gathering, timed_line
from telephony.session.line import Audio, HungUpError
from telephony.session.timed_line import STALL_SECONDS, TimedLine


class PoorLine:
    """Each second it brings that many seconds of audio. For None, it brings nothing."""

    def __init__(self, seconds, skips_silence):
        self.seconds, self.skips_silence, self.clock = seconds, skips_silence, 0

    async def receive(self):
        self.clock += 1
        if (brought := self.seconds[self.clock - 1]) is None:
            raise TimeoutError  # as the wait for it would
        return Audio(audio.silence(brought))


@pytest.fixture
def hold(monkeypatch):
    """Gives how long the call lasted, and how much audio was counted."""

    def hold(transport, seconds):
        line = PoorLine(seconds, transport.skips_silence)
        for module in (gathering, timed_line):
            monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: line.clock))
        timed = TimedLine(line)

        async def listen():
            with suppress(HungUpError):
                for _ in seconds:
                    await timed.receive()

        asyncio.run(listen())
        return line.clock, timed.now

    return hold


def test_a_line_that_loses_a_fifth_of_its_audio_is_held_for_a_long_call(hold):
    assert hold(AsteriskLine, [0.8] * 900) == (900, pytest.approx(720))


def test_a_line_that_only_dribbles_is_dropped_however_well_it_began(hold):
    assert hold(AsteriskLine, [1] * 300 + [0.02] * 600)[0] < 300 + 2 * STALL_SECONDS


@pytest.mark.parametrize("carrier", [AsteriskLine, TwilioLine])
def test_a_carrier_that_sends_nothing_has_a_silent_caller(hold, carrier):
    assert hold(carrier, [None] * 60) == (60, 60)


def test_a_browser_that_is_held_up_has_no_silence_put_into_its_reading(hold):
    assert hold(BrowserLine, [1, None, None, None, 4]) == (5, 5)


def test_a_browser_that_has_gone_is_dropped_before_its_silence_costs_a_try(hold):
    assert hold(BrowserLine, [None] * 60) == (STALL_SECONDS + 1, 0)
