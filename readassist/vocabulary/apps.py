from django.apps import AppConfig


class VocabularyConfig(AppConfig):
    name = "readassist.vocabulary"

    def ready(self) -> None:
        from readassist.aids.signals import aids_prepared
        from readassist.reading import seams
        from readassist.runtime.signals import site_starting
        from readassist.vocabulary import collecting, panel, recall

        seams.panel_sections.append(panel.panel_section)
        seams.word_marked.connect(collecting.follow_mark)
        seams.word_memories.append(recall.corrected_chances)
        seams.known_words.append(recall.known_among)
        aids_prepared.connect(collecting.follow_senses)
        site_starting.connect(collecting.collect_earlier_lookups)
