"""Ring Sayso without a carrier: key an access code, consent, and play a file for each reading.

The fresh digits are answered in a synthetic voice, unless --digits names a folder of your own. The exit
status is 0 only if the call signed.
"""

import asyncio
import sys
from argparse import ArgumentParser
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

from speech import audio
from telephony.carriers.twilio.softphone.phone import DialError, Exchange
from telephony.carriers.twilio.softphone.scripted import (
    VOICES_FOLDER,
    Cue,
    ScriptedCaller,
    Speech,
    digits_from,
    print_dialogue,
)
from telephony.prompts import Prompt


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.add_argument("code", help="the signer's access code, in quotes if it has spaces")
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="a reading, in any usual audio format"
    )
    parser.add_argument(
        "--steps",
        nargs="+",
        default=[],
        metavar="REPLY",
        help="for each text or phrase that a script plays: a file to say, digits to key, or - to do nothing",
    )
    parser.add_argument("--url", help="the server's public address (default: SAYSO_PUBLIC_URL)")
    parser.add_argument(
        "--from", dest="caller", default="anonymous", metavar="NUMBER", help="the caller's number"
    )
    parser.add_argument(
        "--consent", default="1", metavar="KEY", help="the key to press for consent (default: 1)"
    )
    parser.add_argument(
        "--digits", default="john", metavar="VOICE", help="john, cori, or a folder of zero.wav to nine.wav"
    )
    parser.add_argument(
        "--speed", type=float, default=1.0, help="how much faster than life to go (default: 1)"
    )
    options = parser.parse_intermixed_args(arguments)
    if options.speed <= 0:
        parser.error("--speed must be above 0")

    try:
        caller = ScriptedCaller(
            options.code,
            [Speech(f"(plays {path})", audio.load(path)) for path in options.files],
            digits_from(
                Path(options.digits) if Path(options.digits).is_dir() else VOICES_FOLDER / options.digits
            ),
            keys={Prompt.ASK_CONSENT: options.consent},
            cues=[_cue(reply) for reply in options.steps],
            show=print_dialogue,
        )
        exchange = Exchange((options.url or settings.SAYSO_PUBLIC_URL).rstrip("/"))
        asyncio.run(caller.call(exchange, number=options.caller, speed=options.speed))
    except (audio.AudioError, DialError) as error:
        raise CommandError(error) from error
    sys.exit(Prompt.SIGNED not in caller.heard)


def _cue(reply: str) -> Cue:
    caption = "(the script's next text)"
    if reply == "-" or reply.isdecimal():
        return Cue(caption, reply.strip("-"))
    return Cue(caption, Speech(f"(plays {reply})", audio.load(Path(reply))))
