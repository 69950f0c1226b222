from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bakeoff.domain.setup import corrections
from bakeoff.models import Announcement, Corpus, Page, Task, Track, User
from bakeoff.web.forms.base import MARKDOWN, EditForm, FileField, FilesField, RowForm
from bakeoff.web.forms.choosing import ChoosingForm
from scoring.registry import installed_kind, kind_names
from scoring.scorer import ROLES
from scoring.significance.methods import method_named

SLUG = _("Letters, digits and hyphens, for addresses and scripts. Changing it breaks old links.")


class TaskForm(RowForm):
    model = Task
    names = ["title", "slug", "description", "registration"]
    help = {"slug": SLUG, "description": MARKDOWN}


class NewTaskForm(TaskForm):
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=lambda: [
            (name, gettext(kind.title)) for name in kind_names() if (kind := installed_kind(name))
        ],
        help_text=_("This decides how runs are scored, and cannot be changed later."),
    )


class BundleForm(forms.Form):
    file = FileField(
        label=_("Bundle"), help_text=_("A zip that holds task.yaml, or the 2005 release.")
    )
    slug = forms.SlugField(
        label=_("Short name"),
        max_length=50,
        required=False,
        help_text=_("In place of the bundle's own, such as for next year's edition."),
    )


class ScoringForm(EditForm):
    """The ranking, and a field for each option that the task's kind declares.

    While a change waits for its switch, the form opens with that.
    """

    def __init__(self, task: Task, **kwargs: Any) -> None:
        super().__init__(task, **kwargs)
        kind = task.kind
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
        task = corrections.intended(self.row)
        return {"metric": task.ranking_metric, "significance": task.significance} | {
            f"option-{name}": task.options.get(name)
            for name in task.kind.options.model_json_schema()["properties"]
        }

    def settings(self) -> dict[str, Any]:
        """What was typed, as `tasks.set_scoring` takes it."""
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


class CorpusForm(RowForm):
    model = Corpus
    names = ["name", "slug", "description", "licence", "fields"]
    help = {
        "slug": SLUG,
        "description": MARKDOWN,
        "licence": _("People must accept this before they download the corpus's data."),
    }

    training = FileField(
        label=_("Training data"),
        required=False,
        help_text=_("Participants can download it. A new file replaces the present one."),
    )

    def __init__(self, row: Corpus | None = None, **kwargs: Any) -> None:
        super().__init__(row, **kwargs)
        self.fields["fields"] = _RolesField(
            label=_("Fields"),
            required=False,
            max_length=200,
            help_text=_(
                "Which field of a table or of JSON records is which, in the files that are sent "
                "from now on. For example: gold=abstract, input=body, run=output, id=doi"
            ),
        )


class DataForm(ChoosingForm):
    sources = {"gold": "gold", "input": "input"}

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

    def __init__(self, user: User, *, is_new: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["gold"].required = is_new
        if not is_new:
            self.fields["input"].help_text = _("A file that you leave out stays as it is.")
        self.restore(user)


class AnnouncementForm(RowForm):
    model = Announcement
    names = ["title", "body"]
    help = {"body": MARKDOWN}
