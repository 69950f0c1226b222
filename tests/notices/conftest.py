import pytest
from allauth.account.models import EmailAddress

from tests.smtp import MailServer


@pytest.fixture
def smtp(settings):
    with MailServer() as server:
        yield server.serve(settings)


@pytest.fixture
def mailed(world, smtp):
    """The world on a site with mail, where everyone has verified their address."""
    EmailAddress.objects.update(verified=True)
    return world
