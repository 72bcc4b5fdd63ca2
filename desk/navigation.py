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
        ("Documents", "description", "documents"),
        ("Signatures", "record_voice_over", "signatures"),
        ("Signers", "group", "signers"),
    ],
    "Sending": [
        ("Templates", "content_copy", "templates"),
        ("Bulk sending", "table_view", "batches"),
        ("Voice checks", "mic", "voices"),
    ],
    "Organisation": [
        ("Settings", "tune", "settings"),
        ("Staff", "badge", "staff"),
        ("API keys", "key", "keys"),
        ("Webhooks", "webhook", "webhooks"),
        ("Languages", "translate", "languages"),
        ("Legal holds", "gavel", "holds"),
        ("Failed jobs", "error", "jobs"),
        ("Audit trail", "history", "trail"),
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
