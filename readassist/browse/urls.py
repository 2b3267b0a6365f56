from django.urls import path

from readassist.browse.views import library, texts

urlpatterns = [
    path("", library.home, name="home"),
    path("try/<int:token>", library.try_word, name="try-word"),
    path("site/articles/", library.manage_articles, name="manage-articles"),
    path("texts/", texts.own_texts, name="texts"),
    path("texts/pasted/<int:paste_id>/", texts.wait, name="pasted"),
    path("texts/<int:article_id>/erase", texts.erase, name="erase-text"),
]
