"""Asking an RFC 3161 authority for timestamps."""

import asyncio
import hashlib
from base64 import b64encode

import httpx
from asn1crypto import tsp
from pyhanko.sign.timestamps import TimeStamper, TimestampRequestError

from signatures import safe_http


class Authority(TimeStamper):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.url, self.headers = httpx.URL(url), {"Content-Type": "application/timestamp-query"}
        if self.url.userinfo:
            login = b64encode(f"{self.url.username}:{self.url.password}".encode()).decode()
            self.headers["Authorization"] = f"Basic {login}"

    async def async_request_tsa_response(self, req: tsp.TimeStampReq) -> tsp.TimeStampResp:
        answer = safe_http.post(str(self.url), req.dump(), self.headers, trusted=True)
        if answer.status != 200:
            raise TimestampRequestError(f"The timestamp authority answered with status {answer.status}.")
        return tsp.TimeStampResp.load(answer.body)

    def token_for(self, data: bytes) -> bytes:
        return asyncio.run(self.async_timestamp(hashlib.sha256(data).digest(), "sha256")).dump()
