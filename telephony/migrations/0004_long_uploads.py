import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('signatures', '0016_origin_of_a_call'),
        ('telephony', '0003_captions_of_a_pack'),
    ]

    operations = [
        migrations.CreateModel(
            name='LongUpload',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('code_digest', models.CharField(max_length=64)),
                ('file', models.CharField(blank=True, max_length=100)),
                ('sha256', models.CharField(max_length=64, verbose_name='SHA-256')),
                ('details', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('checked', 'Checked'), ('failed', 'Failed')], default='queued', max_length=20)),
                ('result', models.JSONField(blank=True, default=dict)),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('signature', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='long_uploads', to='signatures.signature')),
            ],
            options={
                'ordering': ['created_at'],
                'constraints': [models.UniqueConstraint(condition=models.Q(('state', 'queued')), fields=('signature',), name='one_upload_in_the_queue')],
            },
        ),
    ]
