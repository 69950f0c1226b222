from allauth.account.models import EmailAddress
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower


class User(AbstractUser):
    """`is_superuser` marks an admin, who manages users and organizes every task."""

    is_organizer = models.BooleanField(default=False)
    #: The language of their mail, and whether they chose it rather than their browser.
    language = models.CharField(max_length=10, blank=True, default="")
    chose_language = models.BooleanField(default=False)
    #: The topics of notices that they have opted out of.
    muted = models.JSONField(default=list, blank=True)
    #: What the link in their mail holds, to opt out without signing in. The first mail makes it.
    unsubscribe_secret = models.CharField(max_length=32, unique=True, null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="user_name_unique")]

    @property
    def has_verified_address(self) -> bool:
        """Whether this person has shown that mail to `email` reaches them."""
        return EmailAddress.objects.filter(user=self, email=self.email, verified=True).exists()


class Token(models.Model):
    """An API token. Only its digest is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    prefix = models.CharField(max_length=12)
    digest = models.CharField(max_length=64, unique=True)
    #: A digest of the form that asked for it, so that the same form makes no second token.
    origin = models.CharField(max_length=64, unique=True, null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
