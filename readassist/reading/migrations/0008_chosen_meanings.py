from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reading", "0007_phrases_and_erased_readings"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="sense",
            field=models.PositiveIntegerField(null=True),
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
                    ("meaning", "Meaning"),
                ],
                max_length=12,
            ),
        ),
    ]
