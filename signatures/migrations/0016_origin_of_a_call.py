from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('signatures', '0015_places_in_the_pdf'),
    ]

    operations = [
        migrations.AddField(
            model_name='call',
            name='agent_id',
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name='call',
            name='from_signers_number',
            field=models.BooleanField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name='call',
            name='hand_back_to',
            field=models.CharField(blank=True, max_length=20),
        ),
        migrations.AddField(
            model_name='call',
            name='recorded_at',
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name='signature',
            name='needs_callback',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='signature',
            name='manner',
            field=models.CharField(blank=True, choices=[('read', 'Read the statement and repeated fresh digits or words'), ('repeated', 'Repeated the statement phrase by phrase; the recogniser checked the words'), ('repeated_by_sound', "Repeated the statement phrase by phrase, and confirmed by key; each phrase was compared with the partner's recording by sound, and no words were recognised"), ('scripted', 'Went through every step of the script, and repeated fresh digits or words'), ('sent_to_auditor', 'Did not pass the word check, and sent the recording to an auditor'), ('keypad', 'Assented by keypad, without speaking'), ('uploaded', "Signed in the partner's own recording; no fresh digits were asked")], max_length=20),
        ),
    ]
