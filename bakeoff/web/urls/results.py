from django.urls import path

from bakeoff.web.views import overall, results

_OVERALL = "tasks/<slug:task>/overall/<slug:phase>/<slug:track>/<slug:subtask>/"

urlpatterns = [
    path("tasks/<slug:task>/results/", results.latest, name="results"),
    path("tasks/<slug:task>/results/<slug:phase>/", results.of_phase, name="phase-results"),
    path("tasks/<slug:task>/results/<slug:phase>/paper.zip", results.paper_zip, name="paper"),
    path(
        "tasks/<slug:task>/leaderboards/<slug:phase>/<slug:track>/<slug:corpus>"
        "/export.<slug:format>",
        results.export,
        name="board-export",
    ),
    path(_OVERALL, overall.detail, name="overall"),
    path(_OVERALL + "export.<slug:format>", overall.export, name="overall-export"),
]
