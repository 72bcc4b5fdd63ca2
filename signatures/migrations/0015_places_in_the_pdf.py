from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('signatures', '0014_scripts'),
    ]

    operations = [
        migrations.AddField(
            model_name='signature',
            name='answer_fields',
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name='signature',
            name='date_field',
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name='signature',
            name='signature_field',
            field=models.JSONField(blank=True, null=True),
        ),
    ]
