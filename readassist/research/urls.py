from django.urls import path

from readassist.research.views import exports, studies

urlpatterns = [
    path("research/", exports.exports, name="exports"),
    path("research/exports/", exports.log, name="export-log"),
    path("research/exports/<int:export_id>.zip", exports.download, name="download-export"),
    path("research/exports/<int:export_id>/cancel", exports.cancel, name="cancel-export"),
    path("research/exports/replaced", exports.confirm_replaced, name="confirm-replaced"),
    path("research/studies/", studies.studies, name="studies"),
    path("research/studies/<int:study_id>/", studies.study, name="study"),
    path("research/studies/<int:study_id>/end", studies.end, name="end-study"),
    path("research/tokens/", exports.tokens, name="tokens"),
    path("research/tokens/<int:token_id>/revoke", exports.revoke, name="revoke-token"),
    path("api/readings", exports.readings, name="api-readings"),
]
