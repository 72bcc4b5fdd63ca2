"""The pages that a person reads: a document's certificate, and addenda to it."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from typing import Literal

from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from signatures.evidence.account import Row, account_of, finding_in, moment, review_of, voice_result
from signatures.evidence.summary import doubts_about, summary_of
from signatures.evidence.typesetting import typeset
from signatures.models import AuditEvent, Document, Signature, SignatureState
from signatures.translating import written_language

TEMPLATE = "pdf/certificate.typ"


@dataclass(frozen=True)
class Section:
    heading: str
    rows: list[Row]
    # The first two are for the opening's boxes. A title begins the same pages again, in another language.
    style: Literal["clear", "doubtful", "detail", "title"] = "detail"
    language: str = field(default_factory=lambda: str(translation.get_language()))


@dataclass(frozen=True)
class _Text:
    """The whole of a certificate or an addendum, in one language."""

    title: str
    summary: str
    sections: list[Section]


@dataclass(frozen=True)
class SealFacts:
    name: str
    fingerprint: str
    address: str  # of its certificates
    has_validation_data: bool


def certificate(document: Document, *, seal: SealFacts, last_event: str, is_pdfa_1: bool = False) -> bytes:
    """`last_event` is the digest of the audit chain so far."""
    signatures = list(
        document.signatures.filter(state=SignatureState.SIGNED).select_related(
            "reading", "supersedes", "signed_in__recording"
        )
    )
    return _pages(
        document, signatures, lambda: _certificate(document, signatures, seal, last_event), is_pdfa_1
    )


def _certificate(document: Document, signatures: list[Signature], seal: SealFacts, last_event: str) -> _Text:
    opening = list(map(_in_short, signatures))
    sections = [*opening, Section(_("The document"), _about(document))]
    for number, signature in enumerate(signatures, 1):
        heading = _("Signer %(number)s of %(all)s, in detail") % {"number": number, "all": len(signatures)}
        sections.append(Section(heading, [(_("Name"), signature.signer_name), *account_of(signature)]))
    trail = _("%(count)s events before this certificate. The digest of the last:") % {
        "count": document.event_count
    }
    sections.append(Section(_("The seal"), [*_sealed(seal), (_("Audit trail"), f"{trail}\n{last_event}")]))
    sections.append(Section(_("What this does and does not show"), _limits()))
    return _Text(_("Certificate of signing"), _lead(document, opening), sections)


def addendum(finding: AuditEvent, *, number: int, sealed_sha256: str, seal: SealFacts) -> bytes:
    signature = finding.signature
    assert signature
    return _pages(
        signature.document, [signature], lambda: _addendum(finding, signature, number, sealed_sha256, seal)
    )


def _addendum(
    finding: AuditEvent, signature: Signature, number: int, sealed_sha256: str, seal: SealFacts
) -> _Text:
    found = [(_("Name"), signature.signer_name), (_("Signed"), moment(signature.signed_at))]
    if signature.state == SignatureState.SUPERSEDED:
        told = _("A later signature took its place, and the sealed document rests on that one.")
        found.append((_("Superseded"), told))
    event = _("Event %(number)s, with the digest:") % {"number": finding.sequence}
    found += [
        (_("Finding"), _worded(finding)),
        (_("Found"), moment(finding.at)),
        (_("Voice, as it now stands"), voice_result(signature)),
        (_("Review so far"), review_of(signature)),
        (_("Audit trail"), f"{event}\n{finding.digest}"),
    ]
    sections = [
        Section(_("The finding"), found),
        Section(_("The document"), [*_about(signature.document), (_("SHA-256 as sealed"), sealed_sha256)]),
        Section(_("The seal"), _sealed(seal)),
    ]
    summary = _(
        "This finding was made after the document was sealed. The sealed document has not been changed, "
        "and should be read with this addendum and any later one. The latest finding on a signature holds."
    )
    title = _("Addendum %(number)s to a certificate of signing") % {"number": number}
    return _Text(title, summary, sections)


def _in_short(signature: Signature) -> Section:
    heading = _("Signed by %(name)s") % {"name": signature.signer_name}
    rows = list(summary_of(signature))
    return Section(heading, rows, "doubtful" if any(doubts_about(signature)) else "clear")


def _lead(document: Document, opening: list[Section]) -> str:
    signed = ngettext(
        "“%(title)s”, from %(sender)s, was signed by one person.",
        "“%(title)s”, from %(sender)s, was signed by %(count)s people.",
        len(opening),
    ) % {"title": document.title, "sender": document.organisation.name, "count": len(opening)}
    if not (doubted := sum(each.style == "doubtful" for each in opening)):
        return "\n".join([signed, _("No check raised a doubt.")])
    doubts = ngettext(
        "Something was in doubt about one signature, as told below.",
        "Something was in doubt about %(count)s signatures, as told below.",
        doubted,
    )
    return "\n".join([signed, doubts % {"count": doubted}])


def _worded(finding: AuditEvent) -> str:
    return {
        "signature.rejected": _("An auditor has REJECTED this signature, as someone else's voice."),
        "signature.unconfirmed": _(
            "An auditor could not confirm this signature. That is no finding of fraud."
        ),
        "signature.reopened": _("This signature is in doubt, and has been sent to an auditor."),
        "signature.confirmed": _("An auditor has confirmed this signature."),
    }[finding_in(finding)]


def _about(document: Document) -> list[Row]:
    return [
        (_("Title"), document.title),
        (_("Sent by"), document.organisation.name),
        (_("Sent"), moment(document.created_at)),
        (_("SHA-256 as sent"), document.sha256),
    ]


def _sealed(seal: SealFacts) -> list[Row]:
    when = _("%(when)s, by the operator's clock") % {"when": moment(timezone.now())}
    rows = [
        (_("Sealed"), when),
        (_("Name in the seal"), seal.name),
        (_("Seal's fingerprint"), seal.fingerprint),
        (_("Published at"), seal.address),
    ]
    if seal.has_validation_data:
        rows.append(
            (_("Validation data"), _("This file holds its issuer's word that the seal was not revoked."))
        )
    return rows


def _limits() -> list[Row]:
    identity = _(
        "Names are as the sender gave them. Sayso saw no proof of identity. It records that someone used the "
        "code, link or number given for that signer, or that the sender uploaded a recording as theirs."
    )
    shown = _(
        "“Shown” means that a browser with the signer's link reported those pages on its screen. It does not "
        "mean that they were read."
    )
    words = _(
        "A turn is accepted at the time by software that listens only for the words asked. “Heard” is what "
        "an open recogniser, which is free to hear any word, made out afterwards. Either can be wrong. The "
        "recording is the evidence."
    )
    voice = _(
        "A voice check can err either way. A match shows that two voices are alike, not whose they are."
    )
    checking = _(
        "The recordings and the audit trail are in this document's evidence bundle. A file is the one named "
        "here if its SHA-256 is the same. Any later finding is issued as a separate, sealed addendum."
    )
    return [
        (_("Identity"), identity),
        (_("The document"), shown),
        (_("Words"), words),
        (_("Voice"), voice),
        (_("Checking"), checking),
    ]


def _pages(
    document: Document, signatures: Iterable[Signature], write: Callable[[], _Text], is_pdfa_1: bool = False
) -> bytes:
    """In each signer's language, and then in the sender's, who must be able to read their own evidence."""
    first, *others = dict.fromkeys(
        [*(written_language(each.signer) for each in signatures), document.organisation.language]
    )
    with translation.override(first):
        text = _marked_if_test(write(), document)
        content = {
            "language": first,
            "title": text.title,
            "summary": text.summary,
            "is_test": document.is_test,
            "test_mark": _("TEST: NOT A REAL SIGNATURE"),
            "paper": document.organisation.paper,
            "footer": _("Sayso document %(id)s") % {"id": document.pk},
        }
    sections = list(text.sections)
    for language in others:
        with translation.override(language):
            text = _marked_if_test(write(), document)
            sections += [Section(text.title, [("", text.summary)], "title"), *text.sections]
    return typeset(TEMPLATE, content | {"sections": [*map(asdict, sections)]}, is_pdfa_1=is_pdfa_1)


def _marked_if_test(text: _Text, document: Document) -> _Text:
    if not document.is_test:
        return text
    summary = _("This was made with a test key. It binds nobody, and is evidence of nothing.")
    return _Text(_("TEST: %(title)s") % {"title": text.title}, summary, text.sections)
