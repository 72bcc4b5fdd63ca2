"""Forms with every kind of field."""

import io

import pikepdf
from reportlab.pdfgen.canvas import Canvas

from tests.signatures.evidence.sample_pdfs import edited, plain

SIGNATURE_RECT = (60, 100, 260, 136)


def application():
    """One page of US Letter."""
    canvas = Canvas(io.BytesIO(), pagesize=(612, 792))
    form = canvas.acroForm
    canvas.drawString(60, 740, "Application")
    form.textfield(name="insured", x=60, y=690, width=250, height=18)
    form.textfield(name="initials", x=330, y=690, width=30, height=18, maxlen=3)
    form.textfield(name="history", x=60, y=610, width=250, height=60, fieldFlags="multiline", maxlen=2000)
    form.textfield(name="policy", x=60, y=570, width=160, height=20, maxlen=8, fieldFlags="comb")
    form.textfield(name="pin", x=330, y=570, width=60, height=20, fieldFlags="password")
    states = [("New York", "NY"), ("Texas", "TX")]
    form.choice(name="state", value="NY", options=states, x=60, y=530, width=120, height=20)
    riders = ["Accident", "Child", "Waiver"]
    form.listbox(
        name="riders", value="Child", options=riders, x=200, y=500, height=50, fieldFlags="multiSelect"
    )
    for at, option in enumerate(["Monthly", "Yearly"]):
        form.radio(name="billing", value=option, x=60 + 40 * at, y=460, shape="square")
    for at, option in enumerate(["Yes", "No"]):
        form.radio(name="by_email", value=option, x=200 + 40 * at, y=460, shape="square")
    for at, name in enumerate(["tobacco", "no_tobacco"]):
        form.checkbox(name=name, x=60 + 40 * at, y=420)
    form.textfield(name="signed_on", x=300, y=100, width=100, height=18)
    form.textfield(name="day", x=420, y=100, width=120, height=18, maxlen=8, fieldFlags="comb")
    canvas.showPage()
    return edited(canvas.getpdfdata(), _add_signature_fields)


def _add_signature_fields(pdf):
    for name, rect in (("signature", SIGNATURE_RECT), ("witness", (60, 40, 260, 76))):
        add_field(pdf, FT=pikepdf.Name.Sig, T=name, Rect=rect)


def add_field(pdf, **entries):
    field = pikepdf.Dictionary(Type=pikepdf.Name.Annot, Subtype=pikepdf.Name.Widget, F=4, **entries)
    page, field = pdf.pages[0].obj, pdf.make_indirect(field)
    page.Annots = [*page.get("/Annots", ()), field]
    if "/AcroForm" not in pdf.Root:
        pdf.Root.AcroForm = pikepdf.Dictionary(Fields=[])
    pdf.Root.AcroForm.Fields.append(field)
    return field


def flat():
    """With captions and lines to sign on, and no fields."""

    def draw(canvas):
        canvas.drawString(60, 700, "The tenant agrees to all of the above.")
        canvas.drawString(60, 600, "Tenant: ______________________________")
        canvas.drawString(380, 600, "Date: ______________")
        canvas.drawString(60, 504, "X")
        canvas.line(60, 500, 300, 500)
        canvas.line(380, 500, 500, 500)
        canvas.drawString(60, 487, "Signature of guarantor")
        canvas.drawString(380, 487, "Date")
        canvas.setFillGray(1)
        canvas.drawString(60, 400, "[[witness]]")

    return plain(draw=draw)


def turned(pdf, degrees):
    """It is cropped too, and its widgets are left as they were."""

    def turn(opened):
        opened.pages[0].Rotate, opened.pages[0].CropBox = degrees, [15, 20, 580, 780]

    return edited(pdf, turn)
