from django.urls import include, path

from bakeoff.web.views import answers, downloads, invitations, runs, site, tasks, teams, uploads

_in_task = [
    path("", tasks.overview, name="task"),
    path("pages/<slug:slug>/", tasks.text_page, name="page"),
    path("images/<str:image>", tasks.picture, name="image"),
    path("corpora/<slug:corpus>/licence/", downloads.licence, name="licence"),
    path("corpora/<slug:corpus>/training", downloads.training, name="training"),
    path(
        "corpora/<slug:corpus>/attachments/<int:attachment>", downloads.attached, name="attachment"
    ),
    path("data/<slug:phase>/<slug:corpus>/input", downloads.test_input, name="input"),
    path(
        "data/<slug:phase>/<slug:corpus>/input-as-given", downloads.given_input, name="given-input"
    ),
    path("data/<slug:phase>/<slug:corpus>/gold", downloads.gold, name="gold"),
    path("team/", teams.mine, name="my-team"),
    path("join/<slug:invitation>/", invitations.join, name="join"),
    path("teams/<int:team>/", teams.detail, name="team"),
    path("teams/<int:team>/edit/", teams.edit, name="edit-team"),
    path("teams/<int:team>/invitation/", teams.renew_invitation, name="renew-invitation"),
    path("teams/<int:team>/members/<int:user>/remove/", teams.remove, name="remove-member"),
    path("upload/", uploads.one_file, name="upload"),
    path("upload/archive/", uploads.archive, name="upload-archive"),
    path("runs/", runs.mine, name="my-runs"),
    path("runs/<int:run>/", runs.detail, name="run-in-task"),
]

_on_run = [
    path("", runs.detail, name="run"),
    path("file", downloads.run_file, name="run-file"),
    path("receipt", downloads.receipt, name="receipt"),
    path("edit/", runs.edit, name="edit-run"),
    path("answers/", answers.edit, name="edit-answers"),
    path("primary/", runs.make_primary, name="make-primary"),
    path("primary/clear/", runs.clear_primary, name="clear-primary"),
    path("system/primary/", runs.make_system_primary, name="make-system-primary"),
    path("system/clear/", runs.clear_system_primary, name="clear-system-primary"),
    path("withdraw/", runs.withdraw, name="withdraw"),
]

urlpatterns = [
    path("", site.home, name="home"),
    path("tasks/<slug:task>/", include(_in_task)),
    path("invitations/<slug:secret>/", invitations.accept, name="invitation"),
    path("runs/<int:run>/", include(_on_run)),
]
