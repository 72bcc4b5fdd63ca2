import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='DiscardedFile',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('name', models.CharField(max_length=100)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Organisation',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('name', models.CharField(max_length=200)),
                ('locale', models.CharField(default='en-US', help_text='Settles how dates and national phone numbers are read.', max_length=10)),
                ('min_share_of_words', models.FloatField(blank=True, help_text='From 0.5 to 1. Leave empty for the measured default. Terms must always be heard.', null=True, validators=[django.core.validators.MinValueValidator(0.5), django.core.validators.MaxValueValidator(1)], verbose_name='share of content words needed')),
                ('max_false_accepts', models.FloatField(default=0.01, help_text='The share of impostors who may pass the voice check: 0.01 is one in a hundred.', validators=[django.core.validators.MinValueValidator(0.0001), django.core.validators.MaxValueValidator(0.05)], verbose_name='ceiling on false accepts')),
                ('search_other_signers', models.BooleanField(default=False, help_text='Flag a voice that has already signed as someone else.')),
                ('search_watchlist', models.BooleanField(default=False, help_text='Flag a voice that an auditor has rejected as fraud.')),
                ('help_line', models.CharField(blank=True, help_text='The number that callers reach by pressing 0.', max_length=20)),
                ('allow_keypad_assent', models.BooleanField(default=False, help_text='Let a signer who cannot speak assent by keypad. An auditor always reviews it.')),
                ('require_second_auditor', models.BooleanField(default=False, help_text='A decision takes effect once a second auditor has made the same one.')),
                ('review_within_hours', models.PositiveSmallIntegerField(default=24, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(720)], verbose_name='hours allowed for a review')),
                ('review_sample_share', models.FloatField(default=0, help_text='Send this share of matches to review, chosen at random, to measure what the check misses.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)], verbose_name='share of matches to review')),
                ('event_count', models.PositiveIntegerField(default=0, editable=False)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Seal',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('fingerprint', models.CharField(max_length=64, unique=True, verbose_name='SHA-256')),
                ('certificate', models.TextField()),
                ('encrypted_key', models.BinaryField(default=b'')),
            ],
            options={
                'ordering': ['-created_at'],
            },
        ),
        migrations.CreateModel(
            name='StoredSecret',
            fields=[
                ('name', models.CharField(max_length=50, primary_key=True, serialize=False)),
                ('encrypted', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('name', models.CharField(max_length=50)),
                ('subject', models.UUIDField(db_index=True)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('failed', 'Failed')], default='waiting', max_length=20)),
                ('due_at', models.DateTimeField()),
                ('sent_at', models.DateTimeField(blank=True, null=True)),
                ('lease', models.UUIDField(blank=True, null=True)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('last_error', models.TextField(blank=True)),
            ],
            options={
                'indexes': [models.Index(fields=['state', 'due_at'], name='signatures__state_cc74cb_idx')],
            },
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('title', models.CharField(max_length=200)),
                ('file', models.CharField(max_length=100)),
                ('sha256', models.CharField(max_length=64, verbose_name='SHA-256')),
                ('state', models.CharField(choices=[('open', 'Open'), ('in_review', 'In Review'), ('completed', 'Completed'), ('declined', 'Declined'), ('expired', 'Expired'), ('voided', 'Voided')], default='open', max_length=20)),
                ('in_order', models.BooleanField(default=False)),
                ('is_test', models.BooleanField(default=False)),
                ('expires_at', models.DateTimeField()),
                ('external_id', models.CharField(blank=True, max_length=200, verbose_name="partner's id")),
                ('metadata', models.JSONField(blank=True, default=dict)),
                ('template_id', models.UUIDField(blank=True, null=True)),
                ('batch_id', models.UUIDField(blank=True, null=True)),
                ('deliver_by', models.JSONField(blank=True, default=list)),
                ('remind_every_days', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('remind_at', models.DateTimeField(blank=True, db_index=True, null=True)),
                ('finished_at', models.DateTimeField(blank=True, null=True)),
                ('event_count', models.PositiveIntegerField(default=0, editable=False)),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
            ],
        ),
        migrations.CreateModel(
            name='Recording',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('file', models.CharField(max_length=100)),
                ('sha256', models.CharField(max_length=64, verbose_name='SHA-256')),
                ('seconds', models.FloatField()),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Call',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('route', models.CharField(max_length=20)),
                ('carrier_id', models.CharField(max_length=64)),
                ('caller', models.CharField(blank=True, max_length=64)),
                ('attestation', models.CharField(blank=True, max_length=64)),
                ('wrong_codes', models.PositiveSmallIntegerField(default=0)),
                ('consents', models.JSONField(blank=True, default=dict)),
                ('passphrase_matched', models.BooleanField(default=False)),
                ('speaker', models.CharField(choices=[('signer', 'Signer'), ('interpreter', 'Interpreter'), ('relay_operator', 'Relay Operator'), ('representative', 'Representative')], default='signer', max_length=20)),
                ('timeline', models.JSONField(blank=True, default=list)),
                ('answered_at', models.DateTimeField(blank=True, null=True)),
                ('ended_at', models.DateTimeField(blank=True, null=True)),
                ('outcome', models.CharField(blank=True, max_length=30)),
                ('recording', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='call', to='signatures.recording')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.CreateModel(
            name='Attempt',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('step', models.CharField(choices=[('statement', 'Statement'), ('term', 'Missed term'), ('digits', 'Fresh digits'), ('phrase', 'Phrase, checked by the recogniser'), ('phrase_by_sound', 'Phrase, compared by sound'), ('repetition', 'All the phrases, joined'), ('words', 'Fresh words, compared by sound'), ('own_words', "Fresh words, compared with the signer's enrolment")], max_length=20)),
                ('asked', models.TextField()),
                ('accepted', models.BooleanField()),
                ('reason', models.CharField(max_length=30)),
                ('words', models.JSONField(default=list)),
                ('terms', models.JSONField(default=list)),
                ('content_heard', models.PositiveIntegerField(default=0)),
                ('content_total', models.PositiveIntegerField(default=0)),
                ('call', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='attempts', to='signatures.call')),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('recording', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='attempt', to='signatures.recording')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.CreateModel(
            name='Retention',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('voiceprint_days', models.PositiveIntegerField()),
                ('evidence_days', models.PositiveIntegerField(blank=True, null=True)),
                ('organisation', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='retention', to='signatures.organisation')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Signature',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('signer_name', models.CharField(max_length=200)),
                ('position', models.PositiveSmallIntegerField(default=0)),
                ('statement', models.TextField()),
                ('spoken_form', models.TextField()),
                ('locale', models.CharField(max_length=10)),
                ('by_repetition', models.BooleanField(default=False)),
                ('needs_passphrase', models.BooleanField(default=False)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('pending', 'Pending'), ('signed', 'Signed'), ('superseded', 'Superseded'), ('declined', 'Declined'), ('expired', 'Expired'), ('voided', 'Voided')], default='pending', max_length=20)),
                ('code_digest', models.CharField(max_length=64, unique=True)),
                ('encrypted_code', models.BinaryField(default=b'')),
                ('failed_readings', models.PositiveSmallIntegerField(default=0)),
                ('failed_digits', models.PositiveSmallIntegerField(default=0)),
                ('cooling_off_until', models.DateTimeField(blank=True, null=True)),
                ('signed_at', models.DateTimeField(blank=True, null=True)),
                ('manner', models.CharField(blank=True, choices=[('read', 'Read the statement and repeated fresh digits or words'), ('repeated', 'Repeated the statement phrase by phrase; the recogniser checked the words'), ('repeated_by_sound', "Repeated the statement phrase by phrase, and confirmed by key; each phrase was compared with the partner's recording by sound, and no words were recognised"), ('sent_to_auditor', 'Did not pass the word check, and sent the recording to an auditor'), ('keypad', 'Assented by keypad, without speaking'), ('uploaded', "Read the statement in the partner's own recording; no fresh digits were asked")], max_length=20)),
                ('voice_check', models.CharField(blank=True, choices=[('queued', 'Queued'), ('reference', 'Reference (no earlier voice to compare)'), ('match', 'Match'), ('mismatch', 'Mismatch'), ('inconclusive', 'Inconclusive'), ('opted_out', 'Opted Out')], max_length=20)),
                ('voice_details', models.JSONField(blank=True, default=dict)),
                ('review', models.CharField(choices=[('none_needed', 'None Needed'), ('flagged', 'Flagged'), ('confirmed', 'Confirmed'), ('rejected', 'Rejected')], default='none_needed', max_length=20)),
                ('flag_reasons', models.JSONField(blank=True, default=list)),
                ('flagged_at', models.DateTimeField(blank=True, null=True)),
                ('sampled', models.BooleanField(default=False)),
                ('review_due_at', models.DateTimeField(blank=True, null=True)),
                ('overdue_reported', models.BooleanField(default=False)),
                ('claimed_by', models.CharField(blank=True, max_length=150)),
                ('claimed_until', models.DateTimeField(blank=True, null=True)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='signatures', to='signatures.document')),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('reading', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.attempt')),
                ('signed_in', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.call')),
                ('supersedes', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='successor', to='signatures.signature')),
            ],
            options={
                'ordering': ['position', 'created_at'],
            },
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('auditor', models.CharField(max_length=150)),
                ('decision', models.CharField(choices=[('none_needed', 'None Needed'), ('flagged', 'Flagged'), ('confirmed', 'Confirmed'), ('rejected', 'Rejected')], max_length=20)),
                ('fraud', models.BooleanField(default=False)),
                ('note', models.TextField()),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('overruled', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.signature')),
                ('signature', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='reviews', to='signatures.signature')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.AddField(
            model_name='recording',
            name='signature',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='recordings', to='signatures.signature'),
        ),
        migrations.CreateModel(
            name='Proposal',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('auditor', models.CharField(max_length=150)),
                ('finding', models.CharField(choices=[('confirm', 'Confirm'), ('ask_again', 'Ask again'), ('reject', 'Reject'), ('wrong_reference', 'The reference was the impostor')], max_length=20)),
                ('note', models.TextField()),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('signature', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='proposals', to='signatures.signature')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.AddField(
            model_name='call',
            name='signature',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='calls', to='signatures.signature'),
        ),
        migrations.CreateModel(
            name='AuditEvent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('chain', models.UUIDField()),
                ('sequence', models.PositiveIntegerField()),
                ('kind', models.CharField(max_length=40)),
                ('at', models.DateTimeField()),
                ('payload', models.JSONField(null=True)),
                ('salt', models.CharField(max_length=32)),
                ('payload_digest', models.CharField(max_length=64)),
                ('digest', models.CharField(max_length=64)),
                ('document', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='events', to='signatures.document')),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('signature', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='events', to='signatures.signature')),
            ],
            options={
                'ordering': ['chain', 'sequence'],
            },
        ),
        migrations.AddField(
            model_name='attempt',
            name='signature',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='attempts', to='signatures.signature'),
        ),
        migrations.CreateModel(
            name='Signer',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('external_id', models.CharField(max_length=200, verbose_name="partner's id")),
                ('name', models.CharField(max_length=200)),
                ('phone', models.CharField(blank=True, max_length=20)),
                ('email', models.EmailField(blank=True, max_length=254)),
                ('language', models.CharField(default='en', max_length=20)),
                ('is_test', models.BooleanField(default=False)),
                ('erased_at', models.DateTimeField(blank=True, null=True)),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
            ],
        ),
        migrations.AddField(
            model_name='signature',
            name='signer',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='signatures', to='signatures.signer'),
        ),
        migrations.CreateModel(
            name='Phrase',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('number', models.PositiveSmallIntegerField()),
                ('text', models.TextField()),
                ('file', models.CharField(max_length=100)),
                ('sha256', models.CharField(max_length=64, verbose_name='SHA-256')),
                ('seconds', models.FloatField()),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='phrases', to='signatures.document')),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('signer', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.signer')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Hold',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('reason', models.TextField()),
                ('placed_by', models.CharField(max_length=200)),
                ('document', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='holds', to='signatures.document')),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('signer', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='holds', to='signatures.signer')),
            ],
            options={
                'verbose_name': 'legal hold',
            },
        ),
        migrations.CreateModel(
            name='Withdrawal',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('at', models.DateTimeField()),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
                ('signer', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='withdrawal', to='signatures.signer')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='EvidenceFile',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('kind', models.CharField(choices=[('sealed_pdf', 'Sealed PDF'), ('certificate', 'Certificate'), ('bundle', 'Bundle'), ('addendum', 'Addendum')], max_length=20)),
                ('number', models.PositiveSmallIntegerField(default=1)),
                ('file', models.CharField(max_length=100)),
                ('sha256', models.CharField(max_length=64, verbose_name='SHA-256')),
                ('has_certificate', models.BooleanField(default=False)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='evidence', to='signatures.document')),
                ('finding', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='addendum', to='signatures.auditevent')),
                ('organisation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='signatures.organisation')),
            ],
            options={
                'ordering': ['number', 'created_at'],
                'constraints': [models.UniqueConstraint(fields=('document', 'kind', 'number'), name='sealed_once')],
            },
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['organisation', '-created_at', '-id'], name='signatures__organis_eee822_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['organisation', 'state', '-created_at', '-id'], name='signatures__organis_4e7435_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['organisation', 'is_test', '-created_at', '-id'], name='signatures__organis_d0e776_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['organisation', 'is_test', 'state', '-created_at', '-id'], name='signatures__organis_c75cd0_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['organisation', 'is_test', 'external_id', '-created_at', '-id'], name='signatures__organis_07dc87_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['organisation', 'is_test', 'template_id', '-created_at', '-id'], name='signatures__organis_91337b_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['organisation', 'is_test', 'batch_id', '-created_at', '-id'], name='signatures__organis_99735b_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['state', 'expires_at'], name='signatures__state_eec04e_idx'),
        ),
        migrations.AddConstraint(
            model_name='proposal',
            constraint=models.UniqueConstraint(fields=('signature', 'auditor'), name='one_proposal_each'),
        ),
        migrations.AddIndex(
            model_name='call',
            index=models.Index(fields=['caller', 'created_at'], name='signatures__caller_baf686_idx'),
        ),
        migrations.AddIndex(
            model_name='call',
            index=models.Index(condition=models.Q(('ended_at', None)), fields=['created_at'], name='calls_under_way'),
        ),
        migrations.AddConstraint(
            model_name='call',
            constraint=models.UniqueConstraint(fields=('route', 'carrier_id'), name='one_call_per_carrier_id'),
        ),
        migrations.AddIndex(
            model_name='auditevent',
            index=models.Index(fields=['organisation', 'kind', '-id'], name='signatures__organis_a2605e_idx'),
        ),
        migrations.AddConstraint(
            model_name='auditevent',
            constraint=models.UniqueConstraint(fields=('chain', 'sequence'), name='one_event_per_place'),
        ),
        migrations.AddConstraint(
            model_name='signer',
            constraint=models.UniqueConstraint(fields=('organisation', 'is_test', 'external_id'), name='one_signer_per_id'),
        ),
        migrations.AddIndex(
            model_name='signature',
            index=models.Index(fields=['organisation', 'review', 'flagged_at'], name='signatures__organis_5455b1_idx'),
        ),
        migrations.AddIndex(
            model_name='signature',
            index=models.Index(fields=['organisation', '-created_at', '-id'], name='signatures__organis_4f6f89_idx'),
        ),
        migrations.AddIndex(
            model_name='signature',
            index=models.Index(condition=models.Q(('overdue_reported', False), ('review', 'flagged')), fields=['review_due_at'], name='cases_by_due_time'),
        ),
        migrations.AddConstraint(
            model_name='phrase',
            constraint=models.UniqueConstraint(fields=('document', 'signer', 'number'), name='one_phrase_per_place'),
        ),
    ]
