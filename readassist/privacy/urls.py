from django.urls import path

from readassist.privacy import views

urlpatterns = [
    path("settings/my-data.json", views.download_data, name="download-data"),
    path("settings/delete/", views.delete_account, name="delete-account"),
    path(
        "classes/<int:classroom_id>/pupils/<int:member_id>/delete/",
        views.delete_pupil,
        name="delete-pupil",
    ),
]
