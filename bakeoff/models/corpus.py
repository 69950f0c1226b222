from django.db import models
from django.utils.translation import gettext_lazy as _

from bakeoff.models.task import slug_unique_in_task


class Corpus(models.Model):
    """A named body of data, with its training file and licence."""

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="corpora")
    slug = models.SlugField(_("short name"))
    name = models.CharField(_("name"), max_length=100)
    description = models.TextField(_("description"), blank=True)
    licence = models.TextField(_("licence"), blank=True)
    #: By role, the field of records that holds it, in the files that are sent from now on.
    fields = models.JSONField(_("fields"), default=dict, blank=True)
    training = models.ForeignKey(
        "bakeoff.StoredFile", models.PROTECT, null=True, blank=True, related_name="+"
    )
    #: The file that takes its place at a correction's switch.
    proposed_training = models.ForeignKey(
        "bakeoff.StoredFile", models.PROTECT, null=True, blank=True, related_name="+"
    )

    class Meta:
        ordering = ["id"]
        constraints = [slug_unique_in_task("corpus")]

    def __str__(self) -> str:
        return self.name


class Acceptance(models.Model):
    """A person accepted this wording of a corpus's licence. A new wording is accepted anew."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="acceptances")
    user = models.ForeignKey("bakeoff.User", models.SET_NULL, null=True, related_name="acceptances")
    #: The user name, once the account is deleted.
    former_name = models.CharField(max_length=150, blank=True)
    licence = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
