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
            name='StoredCalibration',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('engine_version', models.CharField(max_length=100)),
                ('parameters', models.JSONField()),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
            ],
            options={
                'get_latest_by': 'created_at',
            },
        ),
        migrations.CreateModel(
            name='Enrolment',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('kind', models.CharField(choices=[('prompted', 'Prompted words'), ('passphrase', 'Passphrase')], max_length=20)),
                ('name', models.CharField(blank=True, max_length=50)),
                ('language', models.CharField(max_length=20)),
                ('file', models.CharField(max_length=100)),
                ('sha256', models.CharField(max_length=64, verbose_name='SHA-256')),
                ('engine_version', models.CharField(max_length=100)),
                ('encrypted_print', models.BinaryField()),
                ('encrypted_key', models.BinaryField(default=b'')),
                ('in_use', models.BooleanField(default=True)),
                ('failures', models.PositiveSmallIntegerField(default=0)),
                ('last_used_at', models.DateTimeField()),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('signer', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='enrolments', to='signatures.signer')),
            ],
            options={
                'ordering': ['created_at'],
                'indexes': [models.Index(fields=['organisation', 'kind', '-created_at'], name='verificatio_organis_aca2cf_idx')],
                'constraints': [models.UniqueConstraint(condition=models.Q(('in_use', True)), fields=('signer', 'kind', 'name'), name='one_enrolment_per_name')],
            },
        ),
        migrations.CreateModel(
            name='VoiceRequest',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('purpose', models.CharField(choices=[('enrol', 'Enrol'), ('check', 'Check'), ('identify', 'Identify')], max_length=20)),
                ('kind', models.CharField(choices=[('prompted', 'Prompted words'), ('passphrase', 'Passphrase')], max_length=20)),
                ('name', models.CharField(blank=True, max_length=50)),
                ('language', models.CharField(max_length=20)),
                ('replaces', models.BooleanField(default=False)),
                ('is_test', models.BooleanField(default=False)),
                ('code_digest', models.CharField(max_length=64, unique=True)),
                ('encrypted_code', models.BinaryField(default=b'')),
                ('expires_at', models.DateTimeField()),
                ('consented_at', models.DateTimeField(blank=True, null=True)),
                ('tries', models.PositiveSmallIntegerField(default=0)),
                ('result', models.CharField(choices=[('pending', 'Pending'), ('enrolled', 'Enrolled'), ('match', 'Match'), ('mismatch', 'Mismatch'), ('inconclusive', 'Inconclusive'), ('locked', 'Locked'), ('identified', 'Identified'), ('nobody', 'Nobody'), ('cancelled', 'Cancelled'), ('expired', 'Expired')], default='pending', max_length=20)),
                ('finished_at', models.DateTimeField(blank=True, null=True)),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('signer', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.signer')),
            ],
            options={
                'indexes': [models.Index(fields=['organisation', '-created_at', '-id'], name='verificatio_organis_6043e5_idx'), models.Index(condition=models.Q(('result', 'pending')), fields=['expires_at'], name='pending_voice_requests')],
            },
        ),
        migrations.CreateModel(
            name='VoiceSample',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('engine_version', models.CharField(max_length=100)),
                ('encrypted_analysis', models.BinaryField()),
                ('encrypted_vector', models.BinaryField(default=b'')),
                ('encrypted_fingerprint', models.BinaryField(default=b'')),
                ('usable', models.BooleanField()),
                ('trusted', models.BooleanField(default=False)),
                ('is_reference', models.BooleanField(default=False)),
                ('watchlisted', models.BooleanField(default=False)),
                ('changed_at', models.DateTimeField(auto_now=True)),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('signature', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='voice_sample', to='signatures.signature')),
                ('signer', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='voice_samples', to='signatures.signer')),
            ],
            options={
                'ordering': ['created_at'],
                'indexes': [models.Index(condition=models.Q(('is_reference', True), ('trusted', True)), fields=['organisation', '-created_at'], name='references_by_age'), models.Index(condition=models.Q(('is_reference', True), ('trusted', True), ('usable', True)), fields=['organisation', 'engine_version', 'changed_at'], name='signers_list'), models.Index(condition=models.Q(('watchlisted', True)), fields=['organisation'], name='watchlist')],
            },
        ),
    ]
