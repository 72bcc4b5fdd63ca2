"""What passed veraPDF passes it still, once it has been filled, marked and sealed."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import typst
from pikepdf import Dictionary, Name

from signatures.evidence.pdf import pdfs
from signatures.places import Places
from tests.harness.servers import find_program
from tests.signatures.evidence.forms.samples import add_field
from tests.signatures.evidence.forms.tools import in_box, in_field, sealed
from tests.signatures.evidence.sample_pdfs import edited

STANDARDS = ("a-1b", "a-1a", "a-2b", "a-3u", "a-4", "ua-1")
SOURCE = b"""#set document(title: "Tenancy", date: datetime(year: 2027, month: 1, day: 1))
= Tenancy
The tenant agrees."""
VALUES = {"tenant": "Zoë 山田 محمد नमस्ते"}


def conforming(standard):
    return typst.compile(SOURCE, pdf_standards=[standard], ignore_system_fonts=True)


def add_tagged_fields(pdf):
    tree, page = pdf.Root.StructTreeRoot, pdf.pages[0].obj
    document, page.Tabs = tree.K[0], Name.S
    for name, kind, foot in (("tenant", Name.Tx, 600), ("signature", Name.Sig, 500)):
        blank = pdf.make_stream(b"", Type=Name.XObject, Subtype=Name.Form, BBox=[0, 0, 200, 30])
        key = int(tree.ParentTreeNextKey)
        field = add_field(
            pdf, FT=kind, T=name, TU=name, Rect=[60, foot, 260, foot + 30], AP=Dictionary(N=blank)
        )
        element = Dictionary(S=Name.Form, P=document, Pg=page, K=Dictionary(Type=Name.OBJR, Obj=field))
        document.K.append(element := pdf.make_indirect(element))
        tree.ParentTree.Nums.extend([key, element])
        field.StructParent, tree.ParentTreeNextKey = key, key + 1


def failures_in(folder):
    """For each file, the rules that it breaks of the standards that it claims."""
    if not (verapdf := find_program("verapdf")):
        pytest.skip("needs verapdf")
    with_its_java = os.environ | {"PATH": f"{Path(verapdf).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        [verapdf, "--format", "json", *folder.iterdir()], capture_output=True, env=with_its_java
    )
    return {
        job["itemDetails"]["name"].rpartition("/")[2]: [
            f"{result['profileName']}: {rule['description']}"
            for result in job["validationResult"]
            for rule in result["details"]["ruleSummaries"]
        ]
        for job in json.loads(done.stdout)["report"]["jobs"]
    }


@pytest.mark.slow
@pytest.mark.on_sqlite_only
def test_a_pdf_still_meets_the_standard_that_it_claims(organisation, tmp_path):
    files = {}
    for standard in STANDARDS:
        form = edited(flat := conforming(standard), add_tagged_fields, fix_metadata_version=False)
        places = [Places(in_field("signature"), in_box(300, 320, 100, 16)), Places(in_box(60, 400, 200, 36))]
        files |= {
            f"{standard} before.pdf": form,
            f"{standard} filled.pdf": pdfs.prepare(form, VALUES).pdf,
            f"{standard} marked.pdf": sealed(organisation, form, *places, values=VALUES),
            f"{standard} sealed.pdf": sealed(organisation, flat),
        }
    for name, pdf in files.items():
        (tmp_path / name).write_bytes(pdf)

    assert failures_in(tmp_path) == {name: [] for name in files}
