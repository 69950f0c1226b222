from django.db import models

from scoring.files import ENCODINGS


class StoredFile(models.Model):
    """Bytes in private storage, kept under their digest. `name` is only ever shown."""

    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64, db_index=True)
    size = models.PositiveBigIntegerField()
    #: How it is read: the fields of `scoring.files.file.Choices` that are set.
    choices = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        return f"{self.sha256[:2]}/{self.sha256}"

    @property
    def encoding(self) -> str | None:
        """The one that it was read in, as people know it."""
        return ENCODINGS.get(self.choices.get("encoding", ""))
