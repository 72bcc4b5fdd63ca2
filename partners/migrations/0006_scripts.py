from typing import Any

from django.db import migrations, models


def make_each_statement_one_step(apps: Any, schema_editor: Any) -> None:
    for wording in apps.get_model("partners", "Wording").objects.iterator():
        wording.texts = [wording.texts]
        wording.save(update_fields=["texts"])


class Migration(migrations.Migration):
    dependencies = [
        ("partners", "0005_who_made_a_key"),
    ]

    operations = [
        migrations.AddField(model_name="template", name="script", field=models.JSONField(blank=True, default=list)),
        migrations.RenameField(model_name="wording", old_name="statement", new_name="texts"),
        migrations.RunPython(make_each_statement_one_step),
    ]
