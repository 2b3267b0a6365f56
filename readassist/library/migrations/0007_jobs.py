from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0006_titles_of_versions"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="archiveimport",
            name="starts_without_progress",
        ),
    ]
