from django.apps import AppConfig


class VocabularyConfig(AppConfig):
    name = "readassist.vocabulary"

    def ready(self) -> None:
        from readassist.reading import seams
        from readassist.vocabulary import collecting, scheduling

        seams.word_marked.connect(collecting.follow_mark)
        seams.word_memories.append(scheduling.corrected_chances)
        seams.known_words.append(scheduling.known_among)
