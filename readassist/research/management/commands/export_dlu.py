from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from readassist.reading.log import consistent_view
from readassist.research import exports
from readassist.research.exports import write_folder, write_records
from readassist.research.forms import SelectionForm, problems_of
from readassist.research.models import Export, Status, Way
from readassist.research.records import KINDS, MIN_CLICKS, Release, Selection, without_the_unwilling
from readassist.training.snapshot import dataset_records


class Command(BaseCommand):
    help = "Write the readings of learners who opted in, as DLU JSON Lines or as a bundle."

    def add_arguments(self, parser: ArgumentParser) -> None:
        target = parser.add_mutually_exclusive_group(required=True)
        target.add_argument("--out", type=Path, metavar="FILE", help="one JSON Lines file")
        target.add_argument("--bundle", type=Path, metavar="DIR", help="splits and a data card")
        add = parser.add_argument
        add("--since", metavar="YYYY-MM-DD", help="readings begun on this day or later")
        add("--until", metavar="YYYY-MM-DD", help="readings begun on this day or earlier")
        add("--class", dest="classroom", metavar="NUMBER", help="this class's assignments")
        add("--study", metavar="NUMBER")
        add("--l1", action="append", type=str.lower, metavar="CODE", help="repeatable")
        add("--level", action="append", type=str.upper, help="A1 to C2; repeatable")
        add("--kind", choices=KINDS)
        add("--without-highlights", action="store_true", help="comparable with the DLU paper's")
        add(
            "--unfiltered",
            action="store_true",
            help=f"keep unfinished readings, and learners with fewer than {MIN_CLICKS} clicks",
        )
        add("--dataset", metavar="NAME", help="write this imported set instead, with --out")

    def handle(self, *args: Any, out: Path | None, bundle: Path | None, **options: Any) -> None:
        form = SelectionForm({name: options[name] for name in SelectionForm.base_fields})
        if not form.is_valid():
            raise CommandError(problems_of(form))
        selection, dataset = form.selection(), options["dataset"]
        logged, learners = Export(way=Way.COMMAND, description=str(selection)), set[int]()
        with consistent_view():
            if dataset is not None:
                if out is None or selection.is_narrowed:
                    raise CommandError("--dataset needs --out, and takes no filters.")
                logged.description = f"The imported set {dataset}"
                logged.readings = write_records(
                    without_the_unwilling(dataset_records(dataset)), out
                )
            else:
                release = Release(selection)
                logged.readings, learners = len(release.entries), release.learners
                # An empty log is worth an empty file, but a mistaken filter is not.
                if not release.entries and (bundle or selection.is_narrowed):
                    raise CommandError(f"Nothing was written. {_why_empty(selection)}")
                if out:
                    write_records(release.records(), out)
                elif bundle:
                    write_folder(release, bundle)
        exports.publish(logged, learners, Status.DELIVERED)
        self.stdout.write(f"{logged.readings} readings written to {out or bundle}")
        if not logged.readings:
            self.stdout.write(_why_empty(selection))


def _why_empty(selection: Selection) -> str:
    advice = f" They need a finished reading and {MIN_CLICKS} clicks; see --unfiltered."
    cause = "The selection is empty. Only learners who opted in to research are exported."
    return cause if selection.unfiltered else cause + advice
