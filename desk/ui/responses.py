"""The few kinds of answer that the admin's pages give."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from signatures.errors import RefusedError

Form = TypeVar("Form", bound=BaseForm)


def bind(kind: type[Form], request: HttpRequest, **options: Any) -> Form:
    sent: dict[str, Any] = {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}
    return kind(label_suffix="", **sent, **options)


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    """Turn a service's refusal into an error beside the field that it names, and carry on after the block."""
    try:
        yield
    except RefusedError as refusal:
        path = reversed(getattr(refusal, "field", "").split("."))
        form.add_error(next((name for name in path if name in form.fields), None), str(refusal))


def show(request: HttpRequest, template: str, title: str, /, **context: Any) -> HttpResponse:
    return TemplateResponse(request, f"desk/{template}.html", {"title": title, **context})


def problem(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    """A refusal that is not about a form's field. The page offers a way back."""
    context = {"title": title, "text": text, "status": status}
    return TemplateResponse(request, "desk/problem.html", context, status=status)


def wrong_method(request: HttpRequest, allowed: Sequence[str]) -> HttpResponse:
    """Mostly a button's address that was opened again, from the address bar or the browser's history."""
    reason = "works only from its button" if request.method == "GET" else "takes no form"
    answer = problem(request, 405, "Nothing was done", f"This address {reason}.")
    answer["Allow"] = ", ".join(allowed)
    return answer


def ask(request: HttpRequest, form: BaseForm, title: str, *, submit: str, **context: Any) -> HttpResponse:
    """A page of one form. It may be given `text` to explain it, `back` to leave by, and `danger`."""
    return show(request, "form", title, form=form, submit=submit, **context)


def confirm(request: HttpRequest, title: str, *, submit: str, text: str, back: str) -> HttpResponse:
    """A page with no fields, which asks before something is done that cannot be undone."""
    return show(request, "form", title, submit=submit, text=text, back=back, danger=True)


def done(request: HttpRequest, message: str, then: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(then)


def shown_once(
    request: HttpRequest, title: str, secrets: Mapping[str, str], *, text: str, then: str
) -> HttpResponse:
    """Secrets go straight into the page: a redirect would have to keep them in the session or a cookie."""
    return show(request, "secrets", title, secrets=secrets, text=text, then=then)
