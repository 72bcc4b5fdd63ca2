from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('partners', '0006_scripts'),
    ]

    operations = [
        migrations.AddField(
            model_name='template',
            name='fields',
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name='template',
            name='places',
            field=models.JSONField(blank=True, default=list),
        ),
    ]
