"""These tables were made by the app `aids`, and keep its names."""

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    replaces = [("aids", "0001_initial"), ("aids", "0002_sentences")]

    dependencies = [
        ("library", "0001_initial"),
        ("library", "0002_topics"),
        ("scoring", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ChosenModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("task", models.CharField(max_length=20, unique=True)),
                ("kind", models.CharField(max_length=40)),
                ("folder", models.CharField(max_length=200)),
                ("chosen_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "db_table": "aids_chosenmodel",
            },
        ),
        migrations.CreateModel(
            name="Aids",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recipe", models.CharField(blank=True, max_length=16)),
                ("difficulty", models.FloatField(null=True)),
                (
                    "cefr",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("A1", "Beginner"),
                            ("A2", "Elementary"),
                            ("B1", "Intermediate"),
                            ("B2", "Upper intermediate"),
                            ("C1", "Advanced"),
                            ("C2", "Proficient"),
                        ],
                        max_length=2,
                    ),
                ),
                ("complexity", models.BinaryField()),
                ("logits", models.BinaryField()),
                ("senses", models.JSONField(default=dict)),
                ("phrases", models.JSONField(default=dict)),
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aids",
                        to="library.articleversion",
                    ),
                ),
            ],
            options={
                "db_table": "aids_aids",
                "verbose_name_plural": "aids",
            },
        ),
        migrations.CreateModel(
            name="Example",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lemma", models.TextField(db_collation="C")),
                ("pos", models.CharField(max_length=8)),
                (
                    "unlikely_senses",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), size=None
                    ),
                ),
                ("score", models.FloatField()),
                ("hardest", models.FloatField()),
                ("text", models.TextField()),
                (
                    "marks",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveSmallIntegerField(), size=None
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="examples",
                        to="library.articleversion",
                    ),
                ),
            ],
            options={
                "db_table": "aids_example",
                "indexes": [models.Index(fields=["lemma", "pos", "-score"], name="best_examples")],
            },
        ),
        migrations.AddField(
            model_name="aids",
            name="is_indexed",
            field=models.BooleanField(default=True),
        ),
        migrations.RunSQL("UPDATE aids_aids SET is_indexed = false", migrations.RunSQL.noop),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "lemmas",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                (
                    "frequencies",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveSmallIntegerField(), size=None
                    ),
                ),
                (
                    "marks",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveSmallIntegerField(), size=None
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sentences",
                        to="library.articleversion",
                    ),
                ),
            ],
            options={
                "db_table": "aids_sentence",
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["lemmas"], gin_pending_list_limit=256, name="sentences_by_lemma"
                    )
                ],
            },
        ),
    ]
