from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0002_aids"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="aids",
            name="is_indexed",
        ),
    ]
