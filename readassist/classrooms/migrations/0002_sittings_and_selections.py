import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

# The next report sums up again each reading in which several words were selected. An assignment
# knows the title that its version had.
MARK_STALE = """
SET CONSTRAINTS ALL IMMEDIATE;
UPDATE classrooms_attempt SET is_stale = true
WHERE reading_id IN (SELECT reading_id FROM reading_event WHERE kind = 'lookup' AND "end" > start + 1);
UPDATE library_articleversion AS version SET title = assignment.title
FROM classrooms_assignment AS assignment WHERE assignment.version_id = version.id;
SET CONSTRAINTS ALL DEFERRED;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0006_titles_of_versions"),
        ("classrooms", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="hard_sentences",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.PositiveIntegerField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="phrases",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="submission",
            name="is_late",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="Sitting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sittings",
                        to="classrooms.member",
                    ),
                ),
                (
                    "quiz",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sittings",
                        to="classrooms.quiz",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("quiz", "member"), name="begun_once")
                ],
            },
        ),
        migrations.RunSQL(MARK_STALE, migrations.RunSQL.noop),
    ]
