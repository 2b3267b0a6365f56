from django.db import migrations, models

# An earlier version's title is its first paragraph. One without it is called by its first words.
FILL_TITLES = r"""
UPDATE library_articleversion AS version SET title = CASE
    WHEN version.id = article.current_version_id THEN article.title
    WHEN starts_with_title THEN left(split_part(text, E'\n\n', 1), 300)
    ELSE left(lead, 60) || '…' END
FROM library_article AS article WHERE article.id = version.article_id
"""


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0005_feeds"),
    ]

    operations = [
        migrations.AddField(
            model_name="articleversion",
            name="title",
            field=models.CharField(default="", max_length=300),
            preserve_default=False,
        ),
        migrations.RunSQL(FILL_TITLES, migrations.RunSQL.noop),
    ]
