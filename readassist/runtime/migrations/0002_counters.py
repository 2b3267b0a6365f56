"""These tables were made by the app `limits`, and keep its names."""

from django.db import migrations, models


class Migration(migrations.Migration):
    replaces = [("limits", "0001_initial")]

    dependencies = [("runtime", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Counter",
            fields=[
                ("key", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("count", models.IntegerField()),
                ("expires_at", models.DateTimeField()),
            ],
            options={
                "db_table": "limits_counter",
            },
        ),
    ]
