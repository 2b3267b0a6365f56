from django.apps import AppConfig


class ClassroomsConfig(AppConfig):
    name = "readassist.classrooms"

    def ready(self) -> None:
        from readassist.classrooms import access, assigning
        from readassist.library import seams as library
        from readassist.reading import seams as reading

        library.shared.append(access.assigned_by_colleagues)
        library.granted.append(access.assigned_to_pupil)
        library.chosen.append(access.set_for_pupil)
        reading.detours["read-assignment"] = access.assignment_of_article
        reading.logged_under_conditions.connect(assigning.follow_event)
        reading.rebuilding.connect(assigning.tally_everything)
