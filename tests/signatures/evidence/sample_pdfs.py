"""PDFs as people have them, made by several writers."""

import io
import re
import zlib

import numpy as np
import pikepdf
from PIL import Image
from pyhanko.pdf_utils import generic, writer
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import fields, signers
from reportlab.pdfgen.canvas import Canvas

from signatures.evidence import seals
from signatures.evidence.pdf import pdf_sealing
from tests.signatures.evidence.odd_pdfs import objects, packed


def plain(pages=1, size=(595, 842), draw=lambda canvas: None):
    canvas = Canvas(io.BytesIO(), pagesize=size)
    for number in range(1, pages + 1):
        canvas.drawString(20, 30, f"Clause {number}")
        draw(canvas)
        canvas.showPage()
    return canvas.getpdfdata()


def edited(pdf, edit=lambda pdf: None, **options):
    with pikepdf.open(io.BytesIO(pdf)) as opened:
        edit(opened)
        opened.save(saved := io.BytesIO(), **options)
    return saved.getvalue()


def scan():
    paper = Image.fromarray(np.random.default_rng(0).integers(200, 256, (800, 600), np.uint8))
    paper.save(file := io.BytesIO(), "PDF", save_all=True, append_images=[paper])
    return file.getvalue()


def filled_form():
    return plain(draw=lambda canvas: canvas.acroForm.textfield(name="rent", value="950", x=50, y=700))


def form_filled_by_a_script():
    """Its value was changed and not drawn: the viewer is asked to do that."""

    def fill(pdf):
        pdf.Root.AcroForm.Fields[0].V = "1250"
        pdf.Root.AcroForm.NeedAppearances = True

    return edited(filled_form(), fill)


def inherited_geometry():
    def turn(pdf):
        pdf.Root.Pages.Rotate, pdf.Root.Pages.CropBox = 90, [0, 0, 200, 100]

    return edited(plain(2), turn)


def encrypted(revision, user=""):
    modern = revision >= 4
    nothing = pikepdf.Permissions(*[False] * 8)
    lock = pikepdf.Encryption(
        owner="owner", user=user, R=revision, allow=nothing, aes=modern, metadata=modern
    )
    return edited(plain(), encryption=lock)


def encrypted_in_the_trailer():
    """As MuPDF writes them: the settings are no object of their own."""
    pdf = encrypted(4)
    [number] = _last_numbers(pdf, b"/Encrypt")
    settings = re.search(rb"\n%d 0 obj(.*?)endobj" % number, pdf, re.DOTALL)[1]
    return pdf.replace(b"/Encrypt %d 0 R" % number, b"/Encrypt" + settings)


def hybrid():
    """As Word writes them: a classic table, then an empty one that points at a cross-reference stream."""
    text = b"BT /F1 12 Tf 20 30 Td (Clause 1) Tj ET"
    packed = zlib.compress(b"6 0 <</Type/StructTreeRoot>>")
    objects = {
        1: b"<</Type/Catalog/Pages 2 0 R/StructTreeRoot 6 0 R>>",
        2: b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        3: b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        b"/Resources<</Font<</F1 5 0 R>>>>>>",
        4: _stream(b"", text),
        5: b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        7: _stream(b"/Type/ObjStm/N 1/First 4/Filter/FlateDecode", packed),
        8: _stream(b"/Type/XRef/Size 9/Index[6 1]/W[1 2 1]/Root 1 0 R", bytes([2, 0, 7, 0])),
    }
    pdf, offsets = b"%PDF-1.5\r\n", {}
    for number, body in objects.items():
        offsets[number] = len(pdf)
        pdf += b"%d 0 obj\r\n%s\r\nendobj\r\n" % (number, body)
    rows = b"".join(
        b"%010d 00000 n\r\n" % offsets[n] if n in offsets else b"0000000000 65535 f\r\n" for n in range(9)
    )
    trailer, first = b"trailer\r\n<</Size 9/Root 1 0 R%s>>\r\nstartxref\r\n%d\r\n%%%%EOF", len(pdf)
    pdf += b"xref\r\n0 9\r\n" + rows + trailer % (b"", first) + b"\r\n"
    return pdf + b"xref\r\n0 0\r\n" + trailer % (b"/Prev %d/XRefStm %d" % (first, offsets[8]), len(pdf))


def _stream(entries, data):
    return b"<<%s/Length %d>>\r\nstream\r\n%s\r\nendstream" % (entries, len(data), data)


def with_unclosed_stream():
    """An update as Acrobat Reader saves some filled forms: its table is flushed, but not closed."""
    pdf, packer = (
        edited(filled_form(), object_stream_mode=pikepdf.ObjectStreamMode.generate),
        zlib.compressobj(),
    )
    root, size, start = _last_numbers(pdf, b"/Root", b"/Size", b"startxref")
    row = packer.compress(b"\1%s\0" % len(pdf).to_bytes(4, "big")) + packer.flush(zlib.Z_SYNC_FLUSH)
    entries = b"/Type/XRef/W[1 4 1]/Filter/FlateDecode/Index[%d 1]/Size %d/Root %d 0 R/Prev %d"
    table = _stream(entries % (size, size + 1, root, start), row)
    return pdf + b"%d 0 obj\n%s\nendobj\nstartxref\n%d\n%%%%EOF\n" % (size, table, len(pdf))


def in_one_object_stream(pages):
    pdf = writer.PdfFileWriter()
    stream = pdf.prepare_object_stream()
    for _ in range(pages):
        page = writer.PageObject([], (0, 0, 595, 842))
        page["/Parent"] = pdf.root.raw_get("/Pages")
        pdf.root["/Pages"]["/Kids"].append(pdf.add_object(page, obj_stream=stream))
    pdf.root["/Pages"]["/Count"] = generic.NumberObject(pages)
    pdf.write(saved := io.BytesIO())
    return saved.getvalue()


def _last_numbers(pdf, *keys):
    return [int(re.findall(rb"%s\s+(\d+)" % key, pdf)[-1]) for key in keys]


def signed(certified=None, locked=None, pdf=None, fields_locked=None):
    """With somebody else's digital signature."""
    details = signers.PdfSignatureMetadata("Notary", certify=bool(certified), docmdp_permissions=certified)
    lock = locked and fields.FieldMDPSpec(fields.FieldMDPAction.ALL)
    lock = fields.FieldMDPSpec(fields.FieldMDPAction.INCLUDE, fields_locked) if fields_locked else lock
    field = fields.SigFieldSpec("Notary", field_mdp_spec=lock, doc_mdp_update_value=locked)
    notary = pdf_sealing._Signer(seals.self_signed("Notary"))
    update = IncrementalPdfFileWriter(io.BytesIO(pdf or plain()))
    return signers.sign_pdf(update, details, notary, new_field_spec=field).getvalue()


def malformed_metadata():
    def spoil(pdf):
        pdf.Root.Metadata = pdf.make_stream(
            b"<x:xmp <<", Type=pikepdf.Name.Metadata, Subtype=pikepdf.Name.XML
        )

    return edited(plain(), spoil, fix_metadata_version=False)


def with_deleted_object():
    pdf = plain()
    info, root, size, start = _last_numbers(pdf, b"/Info", b"/Root", b"/Size", b"startxref")
    table = b"xref\n0 1\n%010d 65535 f \n%d 1\n0000000000 00001 f \n" % (info, info)
    return (
        pdf
        + table
        + b"trailer\n<</Size %d/Root %d 0 R/Prev %d>>\nstartxref\n%d\n%%%%EOF\n"
        % (size, root, start, len(pdf))
    )


def with_wrong_offset():
    """The page's text is not where the table says, though the page itself is."""
    pdf = plain()
    last = re.findall(rb"\d{10} 00000 n", pdf)[-1]
    return pdf.replace(last, b"%010d 00000 n" % (int(last[:10]) + 9))


def with_looping_parents():
    def loop(pdf):
        pdf.Root.Pages.Parent = pdf.Root.Pages

    return edited(plain(), loop)


def nested_pages():
    """Branches under the root, whose list of them is an object of its own."""
    with pikepdf.open(io.BytesIO(plain(4))) as pdf:
        root, branches = pdf.Root.Pages, []
        for kids in (list(root.Kids)[:2], list(root.Kids)[2:]):
            branch = pikepdf.Dictionary(Type=pikepdf.Name.Pages, Kids=kids, Count=2, Parent=root, Rotate=90)
            branches.append(branch := pdf.make_indirect(branch))
            for kid in kids:
                kid.Parent = branch
        root.Kids = pdf.make_indirect(pikepdf.Array(branches))
        pdf.save(saved := io.BytesIO())
    assert saved.getvalue().count(b"/Kids") == 3
    return saved.getvalue()


SEALABLE = {
    "nested pages": nested_pages,
    "object streams": lambda: edited(plain(3), object_stream_mode=pikepdf.ObjectStreamMode.generate),
    "linearised": lambda: edited(plain(3), linearize=True),
    "PDF 2.0": lambda: edited(plain(), force_version="2.0"),
    "hybrid cross-references": hybrid,
    "scan": scan,
    "filled form": filled_form,
    "form saved with an unclosed stream": with_unclosed_stream,
    "till receipt": lambda: plain(size=(120, 3000)),
    "turned and cropped": inherited_geometry,
    "owner password, RC4": lambda: encrypted(3),
    "owner password, AES-128": lambda: encrypted(4),
    "owner password, AES-256": lambda: encrypted(6),
    "owner password, in the trailer": encrypted_in_the_trailer,
    "owner password, object streams": lambda: edited(
        filled_form(),
        encryption=pikepdf.Encryption(owner="owner"),
        object_stream_mode=pikepdf.ObjectStreamMode.generate,
    ),
    "padded at the end": lambda: plain() + bytes(20_000),
    "no final newline": lambda: plain().rstrip(),
    "understated size": lambda: re.sub(rb"/Size \d", b"/Size 5", plain()),
    "malformed metadata": malformed_metadata,
    "object deleted in an update": with_deleted_object,
    "1,000 pages": lambda: plain(1000),
}
ALREADY_SIGNED = {
    "signed": signed,
    "certified for signing": lambda: signed(certified=fields.MDPPerm.FILL_FORMS),
}
UNSEALABLE = {
    "password to open": (lambda: encrypted(6, user="secret"), "password"),
    "certified, no changes": (lambda: signed(certified=fields.MDPPerm.NO_CHANGES), "against all changes"),
    "locked by a signature": (lambda: signed(locked=fields.MDPPerm.NO_CHANGES), "against all changes"),
    "cut short": (lambda: plain(3)[:-400], "damaged"),
    "ending lost to zeros": (lambda: plain(3)[:-400] + bytes(4000), "damaged"),
    "wrong offset": (with_wrong_offset, "damaged"),
    "looping page tree": (with_looping_parents, "damaged"),
    "wrong page count": (lambda: plain(3).replace(b"/Count 3", b"/Count 2"), "damaged"),
    "unpacks without end": (lambda: packed(objects(), padding=20 << 20), "unpacks to far more"),
    "stray start": (lambda: b"\xef\xbb\xbf" + plain(), "stray bytes"),
    "no pages": (lambda: edited(plain(), lambda pdf: pdf.pages.remove(p=1)), "no pages"),
}
