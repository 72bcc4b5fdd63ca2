from typing import Any

from django.db import migrations

from signatures.storage import vault


def key_the_fingerprints(apps: Any, schema_editor: Any) -> None:
    for request in apps.get_model("partners", "IdempotentRequest").objects.iterator():
        request.fingerprint = vault.keyed_digest(request.fingerprint)
        request.save(update_fields=["fingerprint"])


class Migration(migrations.Migration):
    dependencies = [
        ("partners", "0007_places_in_the_pdf"),
        ("signatures", "0014_scripts"),
    ]

    operations = [migrations.RunPython(key_the_fingerprints)]
