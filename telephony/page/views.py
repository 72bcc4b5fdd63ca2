"""The signing page. No GET changes anything, because mail scanners open links too."""

import io
import zipfile
from contextlib import suppress
from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from signatures.errors import ConflictError
from signatures.evidence import downloads
from signatures.filenames import download_name
from signatures.models import Signature
from signatures.services import signing
from signatures.storage import files
from signatures.viewing import pages, sightings
from telephony.call_me.limits import CannotRingError, Obstacle
from telephony.call_me.requests import request_call
from telephony.carriers.browser.carrier import BROWSER_PATH
from telephony.page import content
from telephony.page.link import back_to_page, behind_link, show
from telephony.page.progress import Phase, progress_of
from telephony.page.viewer import page_numbers, viewer

SIGNER = "the signer, by their link"
MAX_REASON = 1000
WHY_NOT_RUNG = {
    Obstacle.UNAVAILABLE: gettext_lazy("We cannot ring you now. Please choose another way to sign."),
    Obstacle.HOURS: gettext_lazy(
        "We do not ring at this time of day. Please choose another way, or ask later."
    ),
    Obstacle.UNDER_WAY: gettext_lazy("We are already ringing your number."),
    Obstacle.RATE: gettext_lazy(
        "We cannot ring you again just now. Please choose another way, or ask later."
    ),
}
NO_OTHER_WAY = gettext_lazy("We cannot ring you now. Please ask later, or contact the sender.")


class DeclineForm(forms.Form):
    reason = forms.CharField(max_length=MAX_REASON)


@behind_link
@require_safe
def page(request: HttpRequest, signature: Signature) -> HttpResponse:
    return _page(request, signature)


def _page(request: HttpRequest, signature: Signature, problem: str = "") -> HttpResponse:
    progress = progress_of(signature)
    context: dict[str, Any] = {"progress": progress, "problem": problem}
    if progress.phase is Phase.OPEN:
        context |= viewer(request, signature) | _statement(signature) | content.ways_to_sign(signature)
        return show(request, signature, "open", **context)
    return show(request, signature, "outcome", **context)


def _statement(signature: Signature) -> dict[str, Any]:
    return {
        "statement": content.with_terms_marked(signature.statement),
        "script": content.script_of(signature),
        "spoken": content.spoken_aid(signature),
    }


@behind_link
@require_safe
def status(request: HttpRequest, signature: Signature) -> HttpResponse:
    return JsonResponse(asdict(progress_of(signature)))


@behind_link
@require_http_methods(["GET", "HEAD", "POST"])
def document(request: HttpRequest, signature: Signature) -> HttpResponse:
    """The document as it was sent, for as long as there is something to sign or to wait for."""
    if progress_of(signature).phase in (Phase.CLOSED, Phase.COMPLETED):
        return back_to_page(signature)
    pdf = files.read(signature.document)
    if request.method == "POST":  # the page's button, which no mail scanner presses
        sightings.note_downloaded(signature)
    return _file(pdf, "application/pdf", _name(signature, "document.pdf"))


@behind_link
@require_safe
def picture(request: HttpRequest, signature: Signature, number: int) -> HttpResponse:
    if progress_of(signature).phase is Phase.OPEN:
        with suppress(pages.CannotShowError):
            if png := pages.picture(files.read(signature.document), number):
                return HttpResponse(png, content_type="image/png")
    return HttpResponse(status=HTTPStatus.NOT_FOUND)


@behind_link
@require_POST
def shown(request: HttpRequest, signature: Signature) -> HttpResponse:
    """The page's script reports the pages that were on a person's screen."""
    if progress_of(signature).phase is Phase.OPEN:
        with suppress(pages.CannotShowError):
            count = pages.outline(files.read(signature.document), most=0).count
            reported = [each for each in page_numbers(request.POST.getlist("page")) if each <= count]
            sightings.note_shown(signature, reported, of=count)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@behind_link
@require_safe
def in_browser(request: HttpRequest, signature: Signature) -> HttpResponse:
    if signature.needs_callback or progress_of(signature).phase is not Phase.OPEN:
        return back_to_page(signature)
    call = {
        "by_keypad": content.allows_keypad(signature),
        "socket_path": BROWSER_PATH,
        "caption_language": content.caption_language(signature),
    }
    return show(request, signature, "browser", **call, **_statement(signature))


@behind_link
@require_POST
def call_me(request: HttpRequest, signature: Signature) -> HttpResponse:
    try:
        request_call(signature.pk, signature.code_digest, by=SIGNER)
    except CannotRingError as error:
        is_only_way = signature.needs_callback and error.obstacle is not Obstacle.UNDER_WAY
        return _page(request, signature, str(NO_OTHER_WAY if is_only_way else WHY_NOT_RUNG[error.obstacle]))
    return back_to_page(signature)


@behind_link
@require_http_methods(["GET", "HEAD", "POST"])
def decline(request: HttpRequest, signature: Signature) -> HttpResponse:
    if progress_of(signature).phase is not Phase.OPEN:
        return back_to_page(signature)
    form = DeclineForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return show(request, signature, "decline", form=form, most=MAX_REASON)
    signing.decline(signature.pk, signature.code_digest, reason=form.cleaned_data["reason"], by=SIGNER)
    return back_to_page(signature)


@behind_link
@require_POST
def copy(request: HttpRequest, signature: Signature) -> HttpResponse:
    """A POST, because the audit trail records who fetched it."""
    if progress_of(signature).phase is not Phase.COMPLETED:
        return back_to_page(signature)
    try:
        parts = downloads.signers_copy(signature, by=SIGNER)
    except ConflictError:
        return _page(request, signature, _("This copy is no longer kept. Please contact the sender."))
    if len(parts) == 1:
        return _file(parts[0].data, parts[0].content_type, parts[0].filename)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for part in parts:
            archive.writestr(part.filename, part.data)
    return _file(packed.getvalue(), "application/zip", _name(signature, "signed-copy.zip"))


def _name(signature: Signature, ending: str) -> str:
    return download_name(signature.document.title, signature.document_id, ending)


def _file(data: bytes, content_type: str, name: str) -> HttpResponse:
    """Always a download: a partner's PDF must not run as a page of this site."""
    disposition = content_disposition_header(True, name)
    return HttpResponse(data, content_type=content_type, headers={"Content-Disposition": disposition})
