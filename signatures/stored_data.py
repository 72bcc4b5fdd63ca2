"""Where stored files and encrypted values are, found from the models so that no new one can be missed.

A file's name is kept in a column called `file`, and a ciphertext in a binary column whose name starts with `encrypted`.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from django.apps import apps
from django.db.models import BinaryField, Model


def encrypted_columns() -> list[tuple[type[Model], str]]:
    return [
        (model, field.name)
        for model in apps.get_models()
        for field in model._meta.local_fields
        if isinstance(field, BinaryField) and field.name.startswith("encrypted")
    ]


def names_files(model: type[Model]) -> bool:
    return any(field.name == "file" for field in model._meta.local_fields)


def named_files(**lookup: Any) -> Iterator[str]:
    """The name of each file that a row names, perhaps more than once. `lookup` filters the rows."""
    for model in filter(names_files, apps.get_models()):
        yield from (
            model._base_manager.filter(**lookup).exclude(file="").values_list("file", flat=True).iterator()
        )


def unnamed(names: Iterable[str]) -> set[str]:
    asked = set(names)
    return asked.difference(named_files(file__in=asked))
