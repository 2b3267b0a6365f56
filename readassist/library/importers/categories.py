"""The topics that a publisher's categories stand for."""

from collections.abc import Iterable

from readassist.library.models import Topic

# Wikinews files a story under "Politics and conflicts" whether it is about a vote or a war,
# so that category is left to the story's words, as is "Science and technology".
_CATEGORIES = {
    Topic.BUSINESS: ("economy and business", "business", "economy", "finance"),
    Topic.CULTURE: (
        "culture and entertainment", "art", "arts", "culture", "entertainment", "film",
        "literature", "music",
    ),
    Topic.DISASTERS: ("disasters and accidents", "disasters", "earthquakes", "floods"),
    Topic.EDUCATION: ("education",),
    Topic.HEALTH: ("health", "medicine", "disease"),
    Topic.LAW: ("crime and law", "crime", "law"),
    Topic.NATURE: ("environment", "animals", "climate", "climate change", "nature", "wildlife"),
    Topic.POLITICS: ("politics", "elections"),
    Topic.SCIENCE: ("science", "space", "astronomy", "biology", "physics"),
    Topic.SPORT: ("sports", "sport", "football"),
    Topic.TECHNOLOGY: ("technology", "tech", "computing", "internet"),
    Topic.CONFLICT: ("war", "armed conflict"),
}  # fmt: skip
_TOPICS = {name: topic.value for topic, names in _CATEGORIES.items() for name in names}
_MOST_TOPICS = 2


def topics_for(categories: Iterable[str]) -> tuple[str, ...]:
    names = (" ".join(name.lower().replace("&", " and ").split()) for name in categories)
    return tuple(dict.fromkeys(_TOPICS[name] for name in names if name in _TOPICS))[:_MOST_TOPICS]
