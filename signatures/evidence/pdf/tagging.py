"""Adding to a tagged PDF's structure, by which a screen reader finds its content (ISO 32000, 14.7)."""

from collections.abc import Mapping
from typing import Any

from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.reader import PdfFileReader

from signatures.evidence.pdf.pdf_reading import dictionaries_in, entry
from signatures.evidence.pdf.updates import Update, as_pdf, name


def tag_widget(update: Update, widget: generic.IndirectObject, page: generic.IndirectObject) -> None:
    content = {"Type": name("OBJR"), "Obj": widget, "Pg": page}
    element = _add_at_the_end(update, {"S": name("Form"), "Pg": page, "K": content})
    update.put(widget.get_object(), StructParent=_indexed(update, element))


def copy_tags(update: Update, source: PdfFileReader, pages: Mapping[int, generic.IndirectObject]) -> None:
    """Those of `source`, whose pages are now these, become the document's last part."""
    tree = source.root["/StructTreeRoot"]
    roles: Any = entry(tree, "/RoleMap", generic.DictionaryObject) or {}
    owners: dict[int, dict[int, Any]] = {number: {} for number in pages}  # of each page's marked content

    def copied(element: Any, parent: Any) -> Any:
        kept = {key[1:]: element[key] for key in ("/A", "/Alt", "/Lang", "/T") if key in element}
        copy = update.add_object(as_pdf(kept | {"S": roles.get(element["/S"], element["/S"]), "P": parent}))
        copy.get_object()["/K"] = as_pdf(contents_of(element, copy))
        return copy

    def contents_of(element: Any, copy: Any) -> list[Any]:
        contents = []
        for kid in (each.get_object() for each in _children(element)):
            if isinstance(kid, int) or "/MCID" in kid:
                holder, number = (element, kid) if isinstance(kid, int) else (kid, kid["/MCID"])
                page = (holder if "/Pg" in holder else element).raw_get("/Pg").idnum
                owners[page][number] = copy
                contents.append({"Type": name("MCR"), "Pg": pages[page], "MCID": number})
            elif "/S" in kid:  # anything else is an annotation, and those are not copied
                contents.append(copied(kid, copy))
        return contents

    [document] = _children(tree)
    part = _add_at_the_end(update, {"S": name("Part"), "Lang": source.root["/Lang"]})
    part.get_object()["/K"] = as_pdf(contents_of(document.get_object(), part))
    for number, owned in owners.items():
        in_order = [owned.get(each, generic.NullObject()) for each in range(max(owned, default=-1) + 1)]
        update.put(pages[number].get_object(), StructParents=_indexed(update, in_order))


def _children(element: Any) -> list[Any]:
    if (listed := entry(element, "/K", generic.ArrayObject)) is not None:
        return list(listed)
    return [element.raw_get("/K")] if "/K" in element else []


def _add_at_the_end(update: Update, entries: dict[str, Any]) -> Any:
    """Within the element that holds the whole document, if there is one."""
    parent = update.root.raw_get("/StructTreeRoot")
    top = _children(parent.get_object())
    if (
        len(top) == 1
        and isinstance(top[0], generic.IndirectObject)
        and entry(top[0].get_object(), "/S", generic.NameObject) == "/Document"
    ):
        [parent] = top
    element = update.add_object(as_pdf({"Type": name("StructElem"), "P": parent} | entries))
    update.put(parent.get_object(), K=[*_children(parent.get_object()), element])
    return element


def _indexed(update: Update, value: Any) -> int:
    """Its new key in the parent tree, which leads from content back to its tags."""
    tree = update.root["/StructTreeRoot"]
    if entry(tree, "/ParentTree", generic.DictionaryObject) is None:
        update.put(tree, ParentTree={})
    path = [tree["/ParentTree"]]
    while (kids := dictionaries_in(entry(path[-1], "/Kids", generic.ArrayObject))) and len(path) < 50:
        path.append(kids[-1])
    keys = list(entry(path[-1], "/Nums", generic.ArrayObject) or ())[::2]
    key = max(
        entry(tree, "/ParentTreeNextKey", generic.NumberObject) or 0, keys[-1].get_object() + 1 if keys else 0
    )
    update.extend(path[-1], "Nums", key, value)
    for node in path[1:]:
        update.put(node, Limits=[(entry(node, "/Limits", generic.ArrayObject) or [key])[0], key])
    update.put(tree, ParentTreeNextKey=key + 1)
    return key
