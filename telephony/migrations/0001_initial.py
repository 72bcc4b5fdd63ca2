import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('signatures', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='CallRequest',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('number', models.CharField(max_length=20)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('dialling', 'Dialling'), ('answered', 'Answered'), ('busy', 'Busy'), ('no_answer', 'No Answer'), ('voicemail', 'Voicemail'), ('failed', 'Failed'), ('cancelled', 'Cancelled'), ('unknown', 'Unknown')], default='queued', max_length=20)),
                ('detail', models.CharField(blank=True, max_length=200)),
                ('call', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='signatures.call')),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('signature', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='call_requests', to='signatures.signature')),
            ],
            options={
                'ordering': ['created_at'],
                'indexes': [models.Index(fields=['number', 'created_at'], name='telephony_c_number_58f795_idx'), models.Index(fields=['organisation', 'created_at'], name='telephony_c_organis_e15776_idx'), models.Index(fields=['state', 'created_at'], name='telephony_c_state_3913a2_idx')],
                'constraints': [models.UniqueConstraint(condition=models.Q(('state__in', ('queued', 'dialling'))), fields=('number',), name='one_ringing_per_number')],
            },
        ),
        migrations.CreateModel(
            name='PromptPack',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('language', models.CharField(max_length=20)),
                ('file', models.CharField(max_length=100)),
                ('sha256', models.CharField(max_length=64, verbose_name='SHA-256')),
                ('words', models.PositiveSmallIntegerField()),
                ('voices', models.PositiveSmallIntegerField()),
                ('prompts_in_english', models.PositiveSmallIntegerField()),
                ('added_by', models.CharField(max_length=200)),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
            ],
            options={
                'ordering': ['language'],
                'constraints': [models.UniqueConstraint(fields=('organisation', 'language'), name='one_pack_per_language')],
            },
        ),
    ]
