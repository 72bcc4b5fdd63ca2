from functools import cache

import pytest
from pyhanko.sign.fields import MDPPerm

from signatures.errors import InvalidError
from signatures.evidence.pdf import pdfs
from signatures.places import Places
from signatures.scripts import ScriptStep, StepKind
from tests.signatures.evidence.forms import samples
from tests.signatures.evidence.forms.tools import in_box, in_field
from tests.signatures.evidence.sample_pdfs import plain, signed

application, flat = cache(samples.application), cache(samples.flat)
SCRIPT = (
    ScriptStep(1, StepKind.YES_OR_NO, "Do you smoke?", id="smokes"),
    ScriptStep(2, StepKind.FREE, "Why?", id="why"),
)


def placed(pdf, *places, values=None):
    return pdfs.prepare(
        pdf, values, {f"signers.{at}": (each, SCRIPT) for at, each in enumerate(places)}
    ).places


@pytest.mark.parametrize(
    ("degrees", "box"),
    [(0, [45, 644, 200, 36]), (90, [80, 45, 36, 200]), (180, [320, 80, 200, 36]), (270, [644, 320, 36, 200])],
)
def test_a_fields_place_is_measured_on_the_page_as_it_is_shown(degrees, box):
    [places] = placed(samples.turned(application(), degrees), Places(in_field("signature")))

    assert places.signature_field == {"page": 1, "box": box, "field": "signature"}


def test_an_anchor_leads_to_the_line_that_it_captions():
    tenant, guarantor, witness = placed(
        flat(),
        Places(in_field("Tenant:"), {"anchor": "Date", "occurrence": 1}),
        Places({"anchor": "Signature of guarantor"}, {"anchor": "Date", "occurrence": 2}),
        Places({"anchor": "[[witness]]"}),
    )

    # Each lower left corner: after the caption, above it and clear of the X, and on the unseen anchor.
    for place, (left, foot) in (
        (tenant.signature_field, (105, 242)),
        (tenant.date_field, (414, 242)),
        (guarantor.signature_field, (75, 340)),
        (guarantor.date_field, (383, 340)),
        (witness.signature_field, (61, 443)),
    ):
        assert place["box"][0] == pytest.approx(left, abs=4)
        assert place["box"][1] + place["box"][3] == pytest.approx(foot, abs=4)


@pytest.mark.parametrize(
    ("pdf", "places", "cause"),
    [
        (application, Places(in_field("signatur")), "Did you mean “signature”"),
        (application, Places(in_field("tobacco")), "is a checkbox field"),
        (application, Places(in_field("initials")), "is 30 by 18 points"),
        (application, Places(in_field("insured")), "used twice"),
        (application, Places(in_field("signature"), in_field("signature")), "used twice"),
        (application, Places(date_field=in_field("initials")), "too few for a date"),
        (application, Places(in_box(60, 70, 200, 36)), "covers the field “insured”"),
        (application, Places(answer_fields={"tobacco": "smoke"}), "no question with the id “smoke”"),
        (application, Places(answer_fields={"tobacco": "why"}), "only fill a text field"),
        (application, Places(answer_fields={"billing": "smokes"}), "“Monthly” or “Yearly”"),
        (flat, Places(in_box(60, 60, 200, 36, page=2)), "no page 2"),
        (flat, Places(in_box(500, 60, 200, 36)), "beyond page 1"),
        (flat, Places(in_box(60, 60, 200, 36), in_box(200, 70, 100, 16)), "overlaps"),
        (flat, Places(in_field("Tenan")), "no text “Tenan”"),
        (flat, Places(in_field("Date")), "“Date” 2 times"),
        (lambda: plain(size=(100, 50)), Places(in_field("Clause")), "no blank room"),
        (lambda: signed(certified=MDPPerm.FILL_FORMS), Places(in_box(60, 60, 200, 36)), "earlier signature"),
    ],
)
def test_a_place_that_cannot_work_is_refused_with_the_cause(pdf, places, cause):
    with pytest.raises(InvalidError, match=cause) as refusal:
        placed(pdf(), places, values={"insured": "x"} if pdf is application else None)
    assert refusal.value.field.startswith("signers.0.")
