from django.apps import AppConfig


class ClassroomsConfig(AppConfig):
    name = "readassist.classrooms"

    def ready(self) -> None:
        from readassist.classrooms import sharing, tallying, tasks
        from readassist.library import seams as library
        from readassist.reading import seams as reading
        from readassist.runtime.queue import awaited_work

        library.shared.append(sharing.assigned_by_colleagues)
        library.granted.append(sharing.assigned_to_pupil)
        library.chosen.append(sharing.set_for_pupil)
        reading.detours["read-assignment"] = sharing.assignment_of_article
        reading.logged_under_conditions.connect(tallying.follow_event)
        reading.rebuilding.connect(tallying.tally_everything)
        awaited_work.append(tasks.a_teacher_is_waiting)
