from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("research", "0002_notices_of_withdrawal"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="export",
            name="readings_done",
        ),
        migrations.AlterField(
            model_name="export",
            name="status",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting for the worker"),
                    ("running", "Being written"),
                    ("ready", "Ready"),
                    ("delivered", "Delivered"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                    ("expired", "Expired"),
                    ("withdrawn", "Withdrawn"),
                ],
                max_length=10,
            ),
        ),
    ]
