"""Link earlier jobs to the versions that they stored, and keep what they knew of them."""

import re
from typing import Any

from django.db import migrations


def describe(apps: Any, schema_editor: Any) -> None:
    versions = apps.get_model("scoring", "ModelVersion").objects
    for job in apps.get_model("training", "TrainingJob").objects.filter(version=None):
        kept = re.search(r"^Kept the candidate as version (\d+) ", job.log, re.M)
        version = versions.filter(pk=job.promoted_id or (kept and kept[1])).first()
        if version is None:
            continue
        job.version = version
        job.save(update_fields=["version"])
        facts = {
            "trained_here": "init_from" not in job.options,
            "earlier": job.metrics.get("held_back", {}).get("bands", {}).get("All", {}),
        }
        if data := re.search(r"^To train on: ([\d,]+) readings by ([\d,]+) ", job.log, re.M):
            readings, learners = (int(each.replace(",", "")) for each in data.groups())
            facts["trained_on"] = {"readings": readings, "learners": learners}
        apps.get_model("training", "Factsheet").objects.get_or_create(
            version=version, defaults=facts
        )


class Migration(migrations.Migration):
    dependencies = [("training", "0002_jobs_and_factsheets")]
    operations = [migrations.RunPython(describe, migrations.RunPython.noop)]
