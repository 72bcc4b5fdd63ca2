"""The menu. A person sees only the entries that their role can open."""

from dataclasses import dataclass

from django.urls import resolve, reverse

from desk.models import Member

MENU = {
    "": [
        ("Dashboard", "monitoring", "index"),
        ("Review queue", "hearing", "queue"),
    ],
    "Records": [
        ("Signatures", "record_voice_over", "signatures"),
    ],
}


@dataclass(frozen=True)
class Entry:
    label: str
    icon: str
    url: str
    current: bool


def may_open(member: Member, url: str) -> bool:
    return member.can(resolve(url).func.needs)  # type: ignore[attr-defined]


def menu_for(member: Member, path: str) -> dict[str, list[Entry]]:
    menu: dict[str, list[Entry]] = {}
    for heading, entries in MENU.items():
        for label, icon, name in entries:
            if may_open(member, url := reverse(f"admin:{name}")):
                current = path == url if name == "index" else path.startswith(url)
                menu.setdefault(heading, []).append(Entry(label, icon, url, current))
    return menu
