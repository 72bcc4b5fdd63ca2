"""Where a signing call came from, in words."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from signatures.models import Call
from signatures.services.origin import PLACED, Attestation, attestation_of

_ATTESTATIONS = {
    Attestation.FULL: gettext_lazy("The carrier attested that the caller may use that number (%(verstat)s)."),
    Attestation.PARTIAL: gettext_lazy(
        "The carrier did not attest that the caller may use that number (%(verstat)s)."
    ),
    Attestation.FAILED: gettext_lazy(
        "The carrier's attestation of that number FAILED, so it may have been forged (%(verstat)s)."
    ),
    Attestation.NONE: gettext_lazy("No carrier attested that number, and a number can be forged."),
}


def about_number(call: Call) -> Iterator[str]:
    digits = "".join(filter(str.isdecimal, call.caller))[-4:]
    if call.route == PLACED:
        if digits:
            yield _("The number that was rung ends in %(digits)s.") % {"digits": digits}
        if call.signature and call.signature.needs_callback:
            yield _("The sender allowed no other way to sign.")
        return
    if digits:
        yield _("The caller's number, as reported, ends in %(digits)s.") % {"digits": digits}
    elif call.caller:
        yield _("The caller's number was withheld.")
    if call.from_signers_number:
        yield _("It is the number that was on file for the signer.")
    elif call.from_signers_number is False and digits:
        yield _("It is NOT the number that was on file for the signer.")
    if digits or call.attestation:
        yield _ATTESTATIONS[attestation_of(call)] % {"verstat": call.attestation}


def about_excerpt(call: Call) -> Iterator[str]:
    for start in (each["excerpt_from"] for each in call.timeline if "excerpt_from" in each):
        told = _("The sender chose this excerpt, from %(start)s s into their file. The rest was not heard.")
        yield told % {"start": f"{start:g}"}


def about_agent(call: Call) -> str:
    if call.route == "upload":
        told = _("The sender says that its agent %(agent)s held the interview.")
    else:
        told = _(
            "The sender said that its agent %(agent)s would put this call through. The agent may have stayed "
            "on the line, and Sayso cannot tell who pressed a key."
        )
    return told % {"agent": call.agent_id}
