"""Draws the fillable form that the demo signs: python -m training.demo_form"""

import io
from typing import Any

import pikepdf
from reportlab.lib.colors import HexColor, white
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from sayso.demo.application import FORM

LEFT, RIGHT = 48, 564
GREEN, TINT, LINE, GREY = map(HexColor, ("#14532d", "#f3f7f4", "#8a9a90", "#404a44"))
LOOK = {"fillColor": TINT, "borderColor": LINE, "borderWidth": 0.6, "forceBorder": True, "fieldFlags": ""}
DECLARATION = (
    "I confirm that the answers in my application for home insurance are true and complete, and I accept the "
    "yearly premium shown above, together with the conditions printed in the policy. I will tell the insurer "
    "if any answer changes before cover starts."
)


class Sheet(Canvas):
    """Each part is given the height of its foot."""

    def words(
        self, x: float, y: float, text: str, size: float = 9, colour: Any = GREY, *, bold: bool = False
    ) -> None:
        self.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        self.setFillColor(colour)
        self.drawString(x, y, text)

    def band(self, y: float, text: str) -> None:
        self.setFillColor(GREEN)
        self.rect(LEFT, y, RIGHT - LEFT, 16, stroke=0, fill=1)
        self.words(LEFT + 6, y + 4.5, text, 9.5, white, bold=True)

    def entry(self, name: str, label: str, x: float, y: float, width: float, **options: Any) -> None:
        options = LOOK | {"height": 19, "fontSize": 10} | options
        self.words(x, y + options["height"] + 3, label, 7.5)
        add = self.acroForm.choice if "options" in options else self.acroForm.textfield
        add(name=name, tooltip=label, x=x, y=y, width=width, **options)

    def box(self, name: str, label: str, x: float, y: float) -> None:
        self.acroForm.checkbox(name=name, tooltip=label, x=x, y=y, size=11, **LOOK)
        self.words(x + 16, y + 2, label)

    def one_of(self, name: str, question: str, y: float, options: tuple[str, str]) -> None:
        self.words(LEFT, y + 2, question)
        for x, option in zip((430, 500), options, strict=True):
            look = LOOK | {"fieldFlags": "radio noToggleToOff", "shape": "square", "buttonStyle": "check"}
            self.acroForm.radio(name=name, tooltip=question, value=option, x=x, y=y, size=11, **look)
            self.words(x + 16, y + 2, option)


def drawn() -> bytes:
    sheet = Sheet(io.BytesIO(), pagesize=(612, 792), invariant=True)
    sheet.setTitle("Application for home insurance")
    sheet.words(LEFT, 738, "Application for home insurance", 19, GREEN, bold=True)
    sheet.words(LEFT, 722, "Sample Insurer. This form is a demonstration, and insures nothing.")
    sheet.entry("quote", "Quote number", 444, 722, 120, maxlen=8, fieldFlags="comb")

    sheet.band(692, "1   The applicant")
    sheet.entry("applicant", "Full name", LEFT, 656, 270)
    sheet.entry("born", "Date of birth", 328, 656, 106)
    sheet.entry("telephone", "Telephone", 444, 656, 120)
    sheet.entry("street", "Address of the home", LEFT, 620, 270)
    sheet.entry("city", "City", 328, 620, 106)
    sheet.entry("state", "State", 444, 620, 35, maxlen=2)
    sheet.entry("zip", "ZIP code", 489, 620, 75, maxlen=5, fieldFlags="comb")

    sheet.band(592, "2   The home")
    kinds = [" ", "Detached house", "Town house", "Apartment"]
    sheet.entry("kind", "Kind of home", LEFT, 556, 150, options=kinds, value=" ", fieldFlags="combo")
    sheet.entry("built", "Year built", 208, 556, 60, maxlen=4, fieldFlags="comb")
    sheet.box("smoke_alarms", "Smoke alarms", 288, 560)
    sheet.box("burglar_alarm", "Burglar alarm", 388, 560)
    sheet.box("sprinklers", "Sprinklers", 488, 560)
    sheet.one_of("main_home", "Is this where you live for most of the year?", 532, ("Yes", "No"))
    sheet.one_of("claimed", "Have you made a claim on any home in the last five years?", 514, ("Yes", "No"))
    sheet.entry(
        "claims",
        "If so, give the date, the cause and the amount of each",
        LEFT,
        464,
        516,
        height=32,
        maxlen=400,
        fieldFlags="multiline",
    )

    sheet.band(436, "3   The cover")
    covers = {
        "dwelling": "Dwelling",
        "contents": "Contents",
        "deductible": "Deductible",
        "premium": "Yearly premium",
    }
    for index, (name, label) in enumerate(covers.items()):
        sheet.entry(name, label, LEFT + 132 * index, 400, 120)
    sheet.one_of("payment", "How often will you pay?", 376, ("Monthly", "Yearly"))

    sheet.band(348, "4   Declaration")
    # A viewer with no Helvetica may use a wider font.
    for index, line in enumerate(simpleSplit(DECLARATION, "Helvetica", 9, 0.85 * (RIGHT - LEFT))):
        sheet.words(LEFT, 332 - 12 * index, line)
    sheet.setStrokeColor(GREY)
    for left, right, caption in ((LEFT, 400, "Signature of the applicant"), (444, RIGHT, "Date")):
        sheet.line(left, 252, right, 252)
        sheet.words(left, 242, caption, 7.5)
    unseen = {"fillColor": None, "borderColor": None, "borderWidth": 0}
    sheet.acroForm.textfield(
        name="signed_on", tooltip="Date", x=444, y=254, width=120, height=19, fontSize=10, **unseen
    )

    sheet.words(LEFT, 36, "Sample form", 7.5)
    sheet.words(RIGHT - 38, 36, "Page 1 of 1", 7.5)
    sheet.showPage()
    return sheet.getpdfdata()


def main() -> None:
    """ReportLab makes no signature fields."""
    with pikepdf.open(io.BytesIO(drawn())) as pdf:
        kinds: dict[str, Any] = {
            "Type": pikepdf.Name.Annot,
            "Subtype": pikepdf.Name.Widget,
            "FT": pikepdf.Name.Sig,
        }
        field = pikepdf.Dictionary(
            T="signature", TU="Signature of the applicant", F=4, Rect=[LEFT, 254, 400, 294], **kinds
        )
        pdf.pages[0].Annots.append(field := pdf.make_indirect(field))
        pdf.Root.AcroForm.Fields.append(field)
        pdf.save(FORM, deterministic_id=True, object_stream_mode=pikepdf.ObjectStreamMode.generate)


if __name__ == "__main__":
    main()
