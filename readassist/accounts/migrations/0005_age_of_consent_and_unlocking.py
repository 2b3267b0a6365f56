from typing import Any

from django.conf import settings
from django.db import migrations, models


def store_the_age(apps: Any, schema_editor: Any) -> None:
    """Without the variable, an age over 16 that learners have confirmed shows what it was."""
    confirmed = apps.get_model("accounts", "User").objects.aggregate(
        age=models.Max("age_confirmed")
    )
    if confirmed["age"] is not None and (settings.AGE_OF_CONSENT or confirmed["age"] > 16):
        years = settings.AGE_OF_CONSENT or confirmed["age"]
        apps.get_model("accounts", "AgeOfConsent").objects.create(pk=1, years=years)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_guardians_and_age_of_consent"),
    ]

    operations = [
        migrations.CreateModel(
            name="AgeOfConsent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("years", models.PositiveSmallIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="user",
            name="unlocked_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.RunPython(store_the_age, migrations.RunPython.noop),
    ]
