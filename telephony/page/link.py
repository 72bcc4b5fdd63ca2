"""What every page behind a signer's link shares: finding the signature, the language, and privacy."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from signatures import links, phones
from signatures.models import Signature
from signatures.services.calls import CodeReplacedError
from signatures.translating import translated_into
from telephony.carriers.help_line import diallable

View = Callable[..., HttpResponse]


def behind_link(view: View) -> View:
    """The view is given the link's signature. The link is the credential, so no cookie needs guarding."""

    @csrf_exempt
    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, token: str, **parts: Any) -> HttpResponse:
        # Mail programs and people add a full stop, a bracket or a slash to a link.
        signature = links.find(found[0]) if (found := re.search("[0-9a-f]{64}", token)) else None
        # Django logs the path of a request that fails, and all but the first half of a token is secret.
        request.path = re.sub("(?<=[0-9a-f]{32})[0-9a-f]+", "", request.path)
        with translation.override(_language(request, signature)):
            response = _answer(view, request, signature, parts)
        response["X-Robots-Tag"] = "noindex"
        return response

    return guarded


def _answer(view: View, request: HttpRequest, signature: Signature | None, parts: Any) -> HttpResponse:
    if signature:
        with suppress(CodeReplacedError):
            response = view(request, signature, **parts)
            # A form's address is opened afresh from the history, or when a phone wakes its tab.
            return (
                back_to_page(signature) if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED else response
            )
    return render(request, "signing/no_link.html", status=404)


def back_to_page(signature: Signature) -> HttpResponse:
    return redirect("signing:page", links.token_for(signature))


def show(request: HttpRequest, signature: Signature, template: str, **context: Any) -> HttpResponse:
    organisation = signature.organisation
    shared = {
        "signature": signature,
        "token": links.token_for(signature),
        "help_line": diallable(organisation.help_line),
        "help_line_shown": phones.for_dialling(organisation.help_line, organisation.country),
    }
    return render(request, f"signing/{template}.html", shared | context)


def _language(request: HttpRequest, signature: Signature | None) -> str:
    """The signer's language, else the browser's, if these pages have been translated into it."""
    own = translated_into(signature.signer.language) if signature else None
    browsers = translated_into(translation.get_language_from_request(request))
    # English may be only the default of a sender who did not know.
    return own if own and own != "en" else browsers or "en"
