from django.db import migrations

# Deleting stays possible, because a person may have their data erased.
FORBID_UPDATES = """
CREATE FUNCTION reading_refuse_update() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the log is append-only';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE ON reading_event
FOR EACH ROW EXECUTE FUNCTION reading_refuse_update();
"""


class Migration(migrations.Migration):
    dependencies = [("reading", "0001_initial")]

    operations = [migrations.RunSQL(FORBID_UPDATES, "DROP FUNCTION reading_refuse_update CASCADE")]
