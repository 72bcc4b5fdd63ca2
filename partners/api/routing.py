"""The router that gives every operation its scope, rate limit and Idempotency-Key, and documents them."""

import hashlib
import json
import re
from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.http import HttpResponse
from ninja import Router, Status
from ninja.constants import NOT_SET
from ninja.errors import HttpError

from partners.access import idempotency
from partners.api.access import KeyAuth, PartnerRequest, Row, own
from partners.api.parameters import Parts
from partners.api.problems import documented
from partners.models import Scope
from signatures.storage import vault

View = Callable[..., Any]
HEADER, KEY_FORM = "Idempotency-Key", r"^[!-~]{1,255}$"
_PARAMETER = {
    "in": "header",
    "name": HEADER,
    "description": "For a day, a repeat with the same key gets the first answer and does nothing.",
    "schema": {"type": "string", "pattern": KEY_FORM},
}


class PartnerRouter(Router):
    def __init__(self, tag: str, *, reads: Scope, writes: Scope) -> None:
        super().__init__(tags=[tag])
        self.reads, self.writes = reads, writes
        self.add_decorator(_claiming, mode="operation")
        self.add_decorator(_remembering, mode="view")

    def add_api_operation(self, path: str, methods: list[str], view_func: View, **options: Any) -> None:
        if options["auth"] is NOT_SET:
            options["auth"] = KeyAuth(self.reads if methods == ["GET"] else self.writes)
        statuses = [401, 403, 422, 429, *[404] * ("{" in path), *[400, 409, 413] * (methods != ["GET"])]
        extra = options["openapi_extra"] or {}
        responses = documented(*statuses)["responses"] | extra.get("responses", {})
        options["openapi_extra"] = extra | {
            "responses": responses,
            "parameters": [_PARAMETER] * ("POST" in methods),
        }
        options["operation_id"] = view_func.__name__
        options["summary"] = options["summary"] or view_func.__name__.replace("_", " ").capitalize()
        described = re.sub(r"(?m)^ +", "", view_func.__doc__ or "")
        options["description"] = f"{described}\n\nScope: `{options['auth'].scope}`.".strip()
        super().add_api_operation(path, methods, view_func, **options)
        operations = (each for view in self.path_operations.values() for each in view.operations)
        options["auth"].parts = Parts(
            next(each for each in operations if each.view_func is view_func).signature.params
        )


def created(request: PartnerRequest, rows: QuerySet[Row], make: Callable[[UUID], object]) -> Status[Row]:
    """Make a row under an id that follows from the Idempotency-Key.

    So there is one row even if a process died between making it and storing the answer.
    """
    row_id = request.claim.pk if request.claim else uuid4()
    if not (request.claim and rows.filter(pk=row_id).exists()):
        make(row_id)
    return Status(201, own(request, rows, row_id))


def _claiming(view: View) -> View:
    """Runs once the key has been accepted and the request has been validated."""

    @wraps(view)
    def claim_first(request: PartnerRequest, **arguments: Any) -> Any:
        if request.method == "POST" and (key := request.headers.get(HEADER)) is not None:
            if not re.fullmatch(KEY_FORM, key):
                raise HttpError(400, f"An {HEADER} is 1 to 255 visible ASCII characters, such as a UUID.")
            claim = idempotency.claim(request.auth, key, _fingerprint(request))
            if claim.status:
                headers = {"Idempotent-Replayed": "true", "Content-Type": "application/json; charset=utf-8"}
                return HttpResponse(idempotency.answer_of(claim), status=claim.status, headers=headers)
            request.claim = claim
        return view(request, **arguments)

    return claim_first


def _remembering(run: View) -> View:
    @wraps(run)
    def remember_answer(request: PartnerRequest, **arguments: Any) -> HttpResponse:
        request.claim = None
        response = run(request, **arguments)
        if request.claim:
            idempotency.finish(request.claim, response.status_code, response.content)
        response["Cache-Control"] = "no-store"
        return response

    return remember_answer


def _fingerprint(request: PartnerRequest) -> str:
    """A form is compared by its parts, because a client draws a new boundary each time.

    The scopes count too, so that no key is replayed an answer that was meant for a stronger one. The digest
    is keyed, because a script's secret could be guessed from a plain one.
    """
    parts: list[object] = [request.get_full_path(), request.auth.scopes]
    if request.content_type == "multipart/form-data":
        parts += sorted(request.POST.lists())
        for name, uploads in sorted(request.FILES.lists()):
            for upload in uploads:
                parts.append([name, hashlib.sha256(b"".join(upload.chunks())).hexdigest()])
                upload.seek(0)
    else:
        parts.append(hashlib.sha256(request.body).hexdigest())
    return vault.keyed_digest(hashlib.sha256(json.dumps(parts).encode()).hexdigest())
