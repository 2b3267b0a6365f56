"""These tables were made by the app `gathering`, and keep its names."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    replaces = [("gathering", "0001_initial")]

    dependencies = [("library", "0004_dialogues_and_class_texts")]

    operations = [
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.CharField(max_length=2000, unique=True)),
                ("title", models.CharField(blank=True, max_length=200)),
                ("conditions", models.JSONField(default=dict)),
                ("polled_at", models.DateTimeField(null=True)),
                ("next_poll_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("imported", models.PositiveIntegerField(default=0)),
                ("problem", models.TextField(blank=True)),
            ],
            options={
                "db_table": "gathering_feed",
            },
        ),
        migrations.CreateModel(
            name="ArchiveImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("limit", models.PositiveIntegerField(null=True)),
                ("by_worker", models.BooleanField(default=False)),
                ("starts_without_progress", models.PositiveSmallIntegerField(default=0)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting to start…"),
                            ("downloading", "Downloading the archive…"),
                            ("paused", "Waiting to try the server again…"),
                            ("sorting", "Finding the newest articles…"),
                            ("importing", "Importing articles…"),
                            ("finished", "The import has finished."),
                            (
                                "stopped",
                                "The import was stopped. Start it again to go on from there.",
                            ),
                            ("failed", "The import failed."),
                        ],
                        default="waiting",
                        max_length=20,
                    ),
                ),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(default=0)),
                ("imported", models.PositiveIntegerField(default=0)),
                ("skipped", models.PositiveIntegerField(default=0)),
                ("failed", models.PositiveIntegerField(default=0)),
                ("problem", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
            options={
                "db_table": "gathering_archiveimport",
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("finished_at", None)),
                        fields=("finished_at",),
                        name="one_unfinished_import",
                        nulls_distinct=False,
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="TriedEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry_hash", models.CharField(max_length=64)),
                ("tries_left", models.PositiveSmallIntegerField()),
                (
                    "feed",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to="library.feed",
                    ),
                ),
            ],
            options={
                "db_table": "gathering_triedentry",
                "constraints": [
                    models.UniqueConstraint(fields=("feed", "entry_hash"), name="one_attempt")
                ],
            },
        ),
    ]
