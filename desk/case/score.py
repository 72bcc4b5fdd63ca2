from typing import Any


def score_picture(details: dict[str, Any]) -> dict[str, Any] | None:
    return details if "score" in details else None
