import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

# Several words were collected only if the dictionary had them as a phrase. The evidence of a
# reading with such a look-up is made again at the next start.
FIND_PHRASES = """
SET CONSTRAINTS ALL IMMEDIATE;
ALTER TABLE reading_event DISABLE TRIGGER append_only;
UPDATE reading_event AS event SET is_phrase = true FROM vocabulary_meeting AS met
WHERE kind = 'lookup' AND event."end" > event.start + 1
    AND (met.reading_id, met.start, met."end") = (event.reading_id, event.start, event."end");
ALTER TABLE reading_event ENABLE TRIGGER append_only;
UPDATE reading_evidence SET words_read = NULL
WHERE reading_id IN (SELECT reading_id FROM reading_event WHERE kind = 'lookup' AND "end" > start + 1);
SET CONSTRAINTS ALL DEFERRED;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("vocabulary", "0003_indexes_for_review"),
        ("reading", "0006_placement_checks"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="is_phrase",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[
                    ("lookup", "Lookup"),
                    ("seen", "Seen"),
                    ("toggled", "Toggled"),
                    ("resumed", "Resumed"),
                    ("finished", "Finished"),
                    ("known", "Known"),
                    ("not-known", "Not Known"),
                    ("dimmed", "Dimmed"),
                ],
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="ErasedReading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("words_read", models.PositiveIntegerField()),
                ("lookups", models.PositiveIntegerField()),
                ("finished_an_article", models.BooleanField()),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="erased_readings",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.RunSQL(FIND_PHRASES, migrations.RunSQL.noop),
    ]
