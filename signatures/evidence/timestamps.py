"""Asking an RFC 3161 authority for timestamps."""

import asyncio
import hashlib

from asn1crypto import tsp
from pyhanko.sign.timestamps import TimeStamper, TimestampRequestError

from signatures import http_gate


class Authority(TimeStamper):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = url

    async def async_request_tsa_response(self, req: tsp.TimeStampReq) -> tsp.TimeStampResp:
        answer = http_gate.post(
            self.url, req.dump(), {"Content-Type": "application/timestamp-query"}, trusted=True
        )
        if answer.status != 200:
            raise TimestampRequestError(f"The timestamp authority answered with status {answer.status}.")
        return tsp.TimeStampResp.load(answer.body)

    def token_for(self, data: bytes) -> bytes:
        return asyncio.run(self.async_timestamp(hashlib.sha256(data).digest(), "sha256")).dump()
