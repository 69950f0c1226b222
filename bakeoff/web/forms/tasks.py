from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bakeoff.domain.setup import versions
from bakeoff.models import Announcement, Corpus, Page, Subtask, Task, TestSet, Track, User
from bakeoff.web import tags
from bakeoff.web.forms.base import MARKDOWN, EditForm, FileField, FilesField, RowForm
from bakeoff.web.forms.choosing import ChoosingForm
from scoring.registry import installed_kind, kind_names
from scoring.scorer import ROLES
from scoring.significance.methods import method_named

SLUG = _("Letters, digits and hyphens, for addresses and scripts. Changing it breaks old links.")
VERIFIED = _(
    "People must open a link that is mailed to them before they make or join a team, or upload. "
    "This has no effect on a site that sends no mail."
)
UNLISTED = _(
    "Keep it off the home page and out of search engines. Anyone who has its address can still "
    "open it, so choose a short name that is hard to guess."
)


class TaskForm(RowForm):
    model = Task
    names = ["title", "slug", "description", "registration", "require_verified_email", "unlisted"]
    help = {
        "slug": SLUG,
        "description": MARKDOWN,
        "require_verified_email": VERIFIED,
        "unlisted": UNLISTED,
    }


def _kind_field() -> forms.Field:
    return forms.ChoiceField(
        label=_("Kind"),
        choices=lambda: [
            (name, gettext(kind.title)) for name in kind_names() if (kind := installed_kind(name))
        ],
        help_text=_("This decides how runs are scored, and cannot be changed later."),
    )


class NewTaskForm(TaskForm):
    kind = _kind_field()


class SubtaskForm(RowForm):
    model = Subtask
    names = ["name", "slug"]
    help = {"slug": SLUG}

    def __init__(self, row: Subtask | None = None, **kwargs: Any) -> None:
        super().__init__(row, **kwargs)
        if row is None:
            self.fields["kind"] = _kind_field()


class BundleForm(forms.Form):
    file = FileField(
        label=_("Bundle"),
        help_text=_(
            "A zip that holds task.yaml, a Codabench or CodaLab bundle, or the 2005 release."
        ),
    )
    slug = forms.SlugField(
        label=_("Short name"),
        max_length=50,
        required=False,
        help_text=_("In place of the bundle's own, such as for next year's edition."),
    )


class ScoringForm(EditForm):
    """The ranking, and a field for each option that the subtask's kind declares.

    While a change waits for its switch, the form opens with that.
    """

    def __init__(self, subtask: Subtask, **kwargs: Any) -> None:
        super().__init__(subtask, **kwargs)
        kind = subtask.intended.kind
        self.fields["metric"] = forms.ChoiceField(
            label=_("Rank by"),
            choices=[(each.name, gettext(each.label)) for each in kind.metrics if each.ranks],
        )
        methods = {name: method_named(name).wording for name in kind.significance}
        self.fields["significance"] = forms.ChoiceField(
            label=_("Significance method"),
            choices=[(name, gettext(each.choice)) for name, each in methods.items()],
            help_text=" ".join(gettext(each.advice) for each in methods.values() if each.advice),
        )
        for name, schema in kind.options.model_json_schema()["properties"].items():
            self.fields[f"option-{name}"] = _option_field(schema)

    def stored(self) -> dict[str, Any]:
        subtask = self.row.intended
        return {"metric": subtask.ranking_metric, "significance": subtask.significance} | {
            f"option-{name}": subtask.options.get(name)
            for name in subtask.kind.options.model_json_schema()["properties"]
        }

    def settings(self) -> dict[str, Any]:
        """What was typed, as `subtasks.set_scoring` takes it."""
        data = dict(self.cleaned_data)
        typed = {key: data.pop(key) for key in list(data) if key.startswith("option-")}
        options = {key.removeprefix("option-"): x for key, x in typed.items() if x != ""}
        return data | {"options": options}


def _option_field(schema: dict[str, Any]) -> forms.Field:
    common: dict[str, Any] = {"label": gettext(schema.get("title", ""))}
    if description := schema.get("description"):
        common["help_text"] = gettext(description)
    if "enum" in schema:
        return forms.ChoiceField(choices=[(each, each) for each in schema["enum"]], **common)
    if schema.get("type") == "boolean":
        return forms.BooleanField(required=False, **common)
    return forms.CharField(required=False, **common)


class PageForm(RowForm):
    model = Page
    names = ["title", "slug", "body"]
    help = {"slug": SLUG, "body": MARKDOWN}


class TrackForm(RowForm):
    model = Track
    names = ["name", "slug", "kind", "rules"]
    help = {"slug": SLUG, "rules": MARKDOWN}


class _RolesField(forms.CharField):
    """The names of fields by role, typed as “gold=abstract, run=output”."""

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return ", ".join(f"{role}={value[role]}" for role in ROLES if role in value)
        return value

    def clean(self, value: Any) -> dict[str, str]:
        pairs = [each.partition("=") for each in super().clean(value).split(",") if each.strip()]
        named = {role.strip(): name.strip() for role, _equals, name in pairs}
        if len(named) < len(pairs) or not all(role in ROLES and named[role] for role in named):
            message = gettext("Write ROLE=NAME, once for each role. The roles are: {known}.")
            raise forms.ValidationError(message.format(known=", ".join(ROLES)))
        return named


class _OptionsField(forms.CharField):
    """Options typed as NAME=VALUE, one a line."""

    widget = forms.Textarea({"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return "\n".join(f"{name}={tags.option(value[name])}" for name in sorted(value))
        return value

    def clean(self, value: Any) -> dict[str, str]:
        pairs = [each.partition("=") for each in super().clean(value).splitlines() if each.strip()]
        named = {name.strip(): typed.strip() for name, equals, typed in pairs if equals}
        if len(named) < len(pairs):
            raise forms.ValidationError(gettext("Write NAME=VALUE, on a line for each option."))
        return dict(sorted(named.items()))


def _has_typed_options(corpus: Corpus) -> bool:
    """A list, as a task file may give a program's corpus, has no NAME=VALUE form."""
    has_list = any(isinstance(each, list) for each in corpus.intended.options.values())
    return corpus.subtask.is_scorable and not (corpus.subtask.runs_program and has_list)


class CorpusForm(RowForm):
    model = Corpus
    names = ["name", "slug", "description", "licence", "fields", "pattern", "overall"]
    help = {
        "slug": SLUG,
        "description": MARKDOWN,
        "licence": _("People must accept this before they download the corpus's data."),
        "pattern": _(
            "How its file is named in an archive of runs, with * for any text, as in *.en-zh.*"
        ),
    }

    training = FileField(
        label=_("Training data"),
        required=False,
        help_text=_("Participants can download it. A new file replaces the present one."),
    )

    options = _OptionsField(
        label=_("Options"),
        required=False,
        max_length=20_000,
        help_text=_(
            "Scoring options for this corpus alone, one a line, such as tokenizer=zh. "
            "A change rescores its runs, and waits until you switch."
        ),
    )

    def __init__(self, task: Task, row: Corpus | None = None, **kwargs: Any) -> None:
        super().__init__(row, **kwargs)
        if row and not _has_typed_options(row):
            del self.fields["options"]
        if task.has_subtasks:
            self.fields["subtask"] = forms.ModelChoiceField(task.subtasks.all(), label=_("Subtask"))
            self.order_fields(["name", "slug", "subtask"])
        self.fields["fields"] = _RolesField(
            label=_("Fields"),
            required=False,
            max_length=200,
            help_text=_(
                "Which field of a table or of JSON records is which, in the files that are sent "
                "from now on. For example: gold=abstract, input=body, run=output, id=doi"
            ),
        )

    def stored(self) -> dict[str, Any]:
        options = {
            name: tags.option(value) for name, value in sorted(self.row.intended.options.items())
        }
        subtask = {"subtask": self.row.subtask} if self.row.task.has_subtasks else {}
        scoring = {"options": options} if _has_typed_options(self.row) else {}
        return super().stored() | subtask | scoring


class DataForm(ChoosingForm):
    sources = {"gold": "gold", "input": "input"}
    companions = versions.EXTRAS

    gold = FilesField(
        label=_("Gold"),
        required=False,
        help_text=_("If the task allows several references, they may come in a file each."),
    )
    input = FileField(
        label=_("Test input"),
        required=False,
        help_text=_("What systems are run on. Without it, the input is derived from the gold."),
    )

    categories = FileField(
        label=_("Categories"),
        required=False,
        help_text=_(
            "Each item's domain, language or the like, one a line in the order of the gold. "
            "Every category gets a board. The file stays as secret as the gold."
        ),
    )
    baseline = FileField(
        label=_("Baseline"), required=False, help_text=_("A run of your own to stand in this row.")
    )
    topline = FileField(
        label=_("Topline"), required=False, help_text=_("A run of your own to stand in this row.")
    )

    def __init__(self, user: User, corpus: Corpus, test_set: TestSet | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.is_as_sent = corpus.subtask.runs_program
        if self.is_as_sent:
            self.fields["gold"].help_text = _(
                "One file, several, or a zip. The program gets them as they are."
            )
            self.fields["input"].help_text = _(
                "What systems are run on. Participants get this very file, and nothing without it."
            )
        self.fields["gold"].required = test_set is None
        if test_set:
            self.fields["input"].help_text = _("A file that you leave out stays as it is.")
            newest = test_set.pending or test_set.version
            if present := [role for role in versions.EXTRAS if getattr(newest, role)]:
                self.fields["without"] = forms.MultipleChoiceField(
                    label=_("Remove"),
                    required=False,
                    choices=[(role, self.fields[role].label or role) for role in present],
                    widget=forms.CheckboxSelectMultiple,
                )
        self.restore(user)


class AnnouncementForm(RowForm):
    model = Announcement
    names = ["title", "body"]
    help = {"body": MARKDOWN}
