from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("vocabulary", "0005_wording"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="is_unsure",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
