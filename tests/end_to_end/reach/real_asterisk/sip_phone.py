"""Just enough SIP and RTP to be a carrier's end of one call, in mu-law with keys as RFC 4733 events."""

import asyncio
import re
import secrets
import socket
import struct
from collections import deque
from contextlib import asynccontextmanager

from speech import audio
from speech.codecs import mulaw
from telephony.prompts import render

RTP = struct.Struct(">BBHII")
MULAW, EVENT, MARKER = 0, 101, 0x80
SILENCE = mulaw.encode(audio.silence(0.02))


def udp():
    end = socket.socket(type=socket.SOCK_DGRAM)
    end.bind(("127.0.0.1", 0))
    end.setblocking(False)
    return end


async def next_message(end, starting):
    async with asyncio.timeout(30):
        while True:
            if re.match(starting, text := (await asyncio.get_running_loop().sock_recv(end, 9000)).decode()):
                return text


@asynccontextmanager
async def ring(port, *, caller="+12025550143", dialled="+12025550100"):
    with udp() as sip, udp() as rtp:
        sip.connect(("127.0.0.1", port))
        phone = SipPhone(sip, rtp, caller, dialled)
        await phone.invite()
        microphone = asyncio.create_task(phone.send_audio())
        try:
            yield phone
        finally:
            microphone.cancel()
            phone.request("BYE", 2)


async def answer_and_transfer(sip, extension):
    """Be an agent's phone, which picks up and then makes a blind transfer."""
    loop, here = asyncio.get_running_loop(), f"127.0.0.1:{sip.getsockname()[1]}"
    invite, switch = await asyncio.wait_for(loop.sock_recvfrom(sip, 9000), 30)
    headers = dict(re.findall(r"\n(Via|From|To|Call-ID|CSeq): (.*)\r", invite.decode()))
    headers |= {"To": f"{headers['To']};tag=agent", "Contact": f"<sip:{here}>"}
    with udp() as rtp:
        sip.sendto(message("SIP/2.0 200 OK", headers, offer(rtp)), switch)
        await asyncio.wait_for(loop.sock_recv(rtp, 2000), 30)  # until the caller is heard, there is no bridge
        headers |= {
            "Via": f"SIP/2.0/UDP {here};branch=z9hG4bK{secrets.token_hex(8)}",
            "From": headers["To"],
            "To": headers["From"],
            "CSeq": "1 REFER",
            "Refer-To": f"<sip:{extension}@127.0.0.1>",
        }
        sip.sendto(message("REFER sip:127.0.0.1 SIP/2.0", headers), switch)
        await next_message(sip, "SIP/2.0 202")


def message(first_line, headers, body=""):
    headers = headers | ({"Content-Type": "application/sdp"} if body else {}) | {"Content-Length": len(body)}
    return "\r\n".join(
        [first_line, *(f"{name}: {value}" for name, value in headers.items()), "", body]
    ).encode()


def offer(rtp):
    return (
        "v=0\r\no=- 1 1 IN IP4 127.0.0.1\r\ns=-\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\n"
        f"m=audio {rtp.getsockname()[1]} RTP/AVP {MULAW} {EVENT}\r\n"
        f"a=rtpmap:{EVENT} telephone-event/8000\r\n"
    )


class SipPhone:
    def __init__(self, sip, rtp, caller, dialled):
        self.sip, self.rtp, self.id = sip, rtp, secrets.token_hex(8)
        self.caller, self.target = caller, f"sip:{dialled}@127.0.0.1"
        self.to, self.heard, self.suppresses_silence = f"<{self.target}>", bytearray(), False
        self._to_send = deque()

    def request(self, method, number, body=""):
        here = f"127.0.0.1:{self.sip.getsockname()[1]}"
        headers = {
            "Via": f"SIP/2.0/UDP {here};branch=z9hG4bK{secrets.token_hex(8)}",
            "From": f"<sip:{self.caller}@127.0.0.1>;tag={self.id}",
            "To": self.to,
            "Call-ID": self.id,
            "CSeq": f"{number} {method}",
            "Contact": f"<sip:{here}>",
        }
        self.sip.send(message(f"{method} {self.target} SIP/2.0", headers, body))

    async def invite(self):
        self.request("INVITE", 1, offer(self.rtp))
        answer = await next_message(self.sip, "SIP/2.0 [2-6]")
        assert answer.startswith("SIP/2.0 200"), answer
        self.to = re.search(r"\nTo: (.*)\r", answer)[1]
        self.rtp.connect(("127.0.0.1", int(re.search(r"m=audio (\d+)", answer)[1])))
        self.request("ACK", 1)

    def press(self, keys):
        for key in keys.replace(" ", ""):
            for step in range(6):
                ended = 0x80 * (step == 5)
                event = struct.pack(">BBH", "0123456789*#".index(key), ended | 10, 160 * (step + 1))
                self._to_send.append((EVENT | MARKER * (step == 0), step, event))
            self.say(audio.silence(0.1))

    def say(self, samples):
        self._to_send.extend((MULAW, 0, mulaw.encode(chunk)) for chunk in audio.chunks(samples))

    async def send_audio(self):
        loop = asyncio.get_running_loop()
        began, sent = loop.time(), 0
        for tick in range(60_000):
            if self._to_send or not self.suppresses_silence:
                kind, age, payload = self._to_send.popleft() if self._to_send else (MULAW, 0, SILENCE)
                self.rtp.send(RTP.pack(0x80, kind, sent := sent + 1, 160 * (tick - age), 1) + payload)
            await asyncio.sleep(began + 0.02 * tick - loop.time())

    async def hear_out(self):
        """Listen until something has been played, and a second of silence after it."""
        self.heard.clear()
        second = 2 * audio.RATE
        async with asyncio.timeout(90):
            while not any(self.heard[second // 2 :]) or any(self.heard[-second:]):
                await self._listen()

    async def _listen(self):
        packet = await asyncio.get_running_loop().sock_recv(self.rtp, 2000)
        self.heard += mulaw.decode(packet[RTP.size :]).tobytes()

    async def hear(self, *clips, to_the_end=True):
        """Listen until these have been played, or have begun."""
        wanted = render(clips)[: None if to_the_end else audio.RATE // 2].tobytes()
        self.heard.clear()
        async with asyncio.timeout(90):
            while wanted not in self.heard[-len(wanted) - 640 :]:
                await self._listen()
