from django.urls import URLPattern, URLResolver, include, path

from bakeoff.web.views.manage import (
    announcements,
    attachments,
    data,
    images,
    imported,
    letters,
    log,
    parts,
    people,
    programs,
    questions,
    release,
    runs,
    task,
    teams,
)

_attachments = [
    path("", attachments.index, name="attachments"),
    path("new/", attachments.edit, name="add-attachment"),
    path("<int:attachment>/", attachments.edit, name="edit-attachment"),
    path("<int:attachment>/delete/", attachments.delete, name="delete-attachment"),
]

_questions = [
    path("new/", questions.edit, name="add-question"),
    path("<int:question>/", questions.edit, name="edit-question"),
    path("<int:question>/before/<int:before>/", questions.move, name="move-question"),
    path("<int:question>/delete/", questions.delete, name="delete-question"),
]

_programs = [
    path("", programs.index, name="programs"),
    path("<int:program>/", programs.detail, name="program"),
    path("<int:program>/file", programs.download, name="program-file"),
    path("<int:program>/use/", programs.use, name="use-program"),
    path("<int:program>/delete/", programs.delete, name="delete-program"),
]

_imported = [
    path("", imported.index, name="imported-scores"),
    path("runs.zip", imported.download, name="all-runs"),
    path("ranking/", imported.ranking, name="rank-by-imported"),
    path("remove/", imported.remove, name="remove-imported"),
    path("<int:number>/restore/", imported.restore, name="restore-imported"),
]

_manage: list[URLPattern | URLResolver] = [
    path("", task.overview, name="manage"),
    path("publish/", task.publish, name="publish"),
    path("preview/", task.preview, name="preview"),
    path("export", task.export, name="export"),
    path("delete/", task.delete, name="delete-task"),
    path("settings/", task.edit, name="edit-task"),
    path("scoring/", task.scoring, name="edit-scoring"),
    path("scoring/<slug:subtask>/", task.scoring, name="edit-scoring"),
    path("programs/<slug:subtask>/", include(_programs)),
    path("organizers/add/", people.add_organizer, name="add-organizer"),
    path("organizers/<int:user>/remove/", task.remove_organizer, name="remove-organizer"),
    path("invitations/<int:pk>/withdraw/", people.withdraw_invitation, name="withdraw-invitation"),
    path("questions/", include(_questions)),
    path("setup/", parts.index, name="setup"),
    path("setup/<slug:part>/new/", parts.edit, name="add-part"),
    path("setup/<slug:part>/<int:pk>/", parts.edit, name="edit-part"),
    path("setup/<slug:part>/<int:pk>/delete/", parts.delete, name="delete-part"),
    path("corpora/<slug:corpus>/attachments/", include(_attachments)),
    path("images/", images.index, name="images"),
    path("images/<str:image>/replace/", images.replace, name="replace-image"),
    path("images/<str:image>/delete/", images.delete, name="delete-image"),
    path("data/", data.index, name="data"),
    path("data/<slug:phase>/<slug:corpus>/", data.detail, name="test-set"),
    path("data/<slug:phase>/<slug:corpus>/delete/", data.delete, name="delete-test-set"),
    path("data/<slug:phase>/<slug:corpus>/as-given/", attachments.offer_input, name="offer-input"),
    path("data/<slug:phase>/<slug:corpus>/scores/", include(_imported)),
    path("correction/", data.correction, name="correction"),
    path("correction/switch/", data.switch, name="switch"),
    path("correction/discard/", data.discard, name="discard"),
    path("teams/", teams.index, name="teams"),
    path("teams/<int:team>/approve/", teams.approve, name="approve"),
    path("teams/<int:team>/status/", teams.decide, name="decide"),
    path("teams/<int:team>/grant/", teams.grant, name="grant"),
    path("teams/<int:team>/grants/<int:pk>/take-back/", teams.take_back, name="take-back"),
    path("teams/<int:team>/members/add/", people.add_member, name="add-member"),
    path("teams/<int:team>/upload/", teams.upload, name="upload-for"),
    path("runs/", runs.index, name="runs"),
    path("runs/<int:run>/move/", runs.move, name="move"),
    path("runs/<int:run>/disqualify/", runs.disqualify, name="disqualify"),
    path("runs/<int:run>/reinstate/", runs.reinstate, name="reinstate"),
    path("runs/<int:run>/primary/", runs.appoint, name="appoint"),
    path("runs/<int:run>/primary/take-back/", runs.unappoint, name="unappoint"),
    path("queue/", runs.queue, name="queue"),
    path("queue/<int:evaluation>/retry/", runs.retry, name="retry"),
    path("static-site.zip", release.as_static_site, name="static-site"),
    path("release/", release.index, name="release"),
    path("release/<slug:phase>/", release.edit, name="edit-release"),
    path("release/<slug:phase>/freeze/", release.freeze, name="freeze"),
    path("announcements/", announcements.index, name="announcements"),
    path("announcements/<int:pk>/delete/", announcements.retract, name="retract"),
    path("letters/", letters.index, name="letters"),
    path("letters/new/", letters.write, name="write-letter"),
    path("letters/<int:pk>/withdraw/", letters.withdraw, name="withdraw-letter"),
    path("log/", log.index, name="audit-log"),
]

urlpatterns = [
    path("new-task/", task.create, name="new-task"),
    path("new-task/bundle/", task.import_bundle, name="import-task"),
    path("tasks/<slug:task>/manage/", include(_manage)),
]
