from django.db import migrations, models

# Who was in a copy that has left the site was not kept, so everyone who could have been counts:
# their latest answer before it was a yes, and they had read something.
GUESS_LEARNERS = """
INSERT INTO research_export_learners (export_id, user_id)
SELECT export.id, person.id FROM research_export AS export, accounts_user AS person
WHERE export.learner_count > 0
    AND (export.status = 'delivered' OR export.status = 'expired' AND export.downloads > 0)
    AND (
        SELECT agreed FROM accounts_researchconsent
        WHERE user_id = person.id AND answered_at < export.at ORDER BY id DESC LIMIT 1
    )
    AND (NOT person.under_16 OR (
        SELECT agreed FROM accounts_guardianconsent
        WHERE user_id = person.id AND answered_at < export.at ORDER BY id DESC LIMIT 1
    ))
    AND EXISTS (SELECT FROM reading_reading WHERE learner_id = person.id AND started_at < export.at)
ON CONFLICT DO NOTHING
"""


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_guardians_and_age_of_consent"),
        ("reading", "0001_initial"),
        ("research", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="export",
            name="is_replaced",
            field=models.BooleanField(default=False),
        ),
        migrations.RunSQL(GUESS_LEARNERS, migrations.RunSQL.noop),
    ]
