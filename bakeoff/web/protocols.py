"""allauth's OpenID Connect, GitHub and ORCID, at the addresses that the settings give.

Its own classes fix GitHub's and ORCID's addresses on import, and store a person's whole profile.
"""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.github.provider import GitHubProvider
from allauth.socialaccount.providers.github.views import GitHubOAuth2Adapter
from allauth.socialaccount.providers.oauth2.provider import OAuth2Provider
from allauth.socialaccount.providers.oauth2.views import OAuth2Adapter
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from allauth.socialaccount.providers.orcid.provider import OrcidProvider, extract_from_dict
from allauth.socialaccount.providers.orcid.views import OrcidOAuth2Adapter
from django.http import HttpRequest
from django.urls import reverse

from bakeoff.domain.providers import Provider
from bakeoff.domain.writes import line


class Configured(OAuth2Provider):
    """One of the site's providers, as allauth knows it."""

    exchange: type["_Exchange"]

    def __init__(self, request: HttpRequest, config: Provider) -> None:
        app = SocialApp(
            provider=config.key,
            provider_id=config.id,
            name=config.name,
            client_id=config.client_id,
            secret=config.secret,
            settings={"server_url": config.url},
        )
        super().__init__(request, app)
        self.config, self.id, self.name = config, config.key, config.name

    def endpoints(self) -> dict[str, str]:
        """Those that allauth does not discover, by its names for them."""
        return {}

    def get_oauth2_adapter(self, request: HttpRequest) -> "_Exchange":
        return self.exchange(request, self)

    def extract_extra_data(self, data: Any) -> dict[str, str]:
        """All that is kept of a profile: enough for its owner to tell which account it is."""
        fields = self.extract_common_fields(data)
        label = fields.get("username") or fields.get("email") or self.extract_uid(data)
        return {"provider": self.name, "label": line(str(label))}


class _Exchange(OAuth2Adapter):
    """The requests that trade a provider's code for a profile."""

    def __init__(self, request: HttpRequest, provider: Configured) -> None:
        OAuth2Adapter.__init__(self, request)
        self._provider = provider
        for name, url in provider.endpoints().items():
            setattr(self, name, url)

    def get_provider(self) -> Configured:
        return self._provider

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return request.build_absolute_uri(reverse("provider-callback", args=[self._provider.id]))


class _OpenID(Configured, OpenIDConnectProvider):
    pkce_enabled_default = True

    class exchange(_Exchange, OpenIDConnectOAuth2Adapter):
        pass


class _GitHub(Configured, GitHubProvider):
    class exchange(_Exchange, GitHubOAuth2Adapter):
        pass

    def endpoints(self) -> dict[str, str]:
        url = self.config.url
        api = "https://api.github.com" if url == "https://github.com" else f"{url}/api/v3"
        return {
            "authorize_url": f"{url}/login/oauth/authorize",
            "access_token_url": f"{url}/login/oauth/access_token",
            "profile_url": f"{api}/user",
            "emails_url": f"{api}/user/emails",
        }


class _Orcid(Configured, OrcidProvider):
    class exchange(_Exchange, OrcidOAuth2Adapter):
        pass

    def endpoints(self) -> dict[str, str]:
        url = self.config.url
        api = self.config.api_url or url.replace("://", "://pub.", 1)
        return {
            "authorize_url": f"{url}/oauth/authorize",
            "access_token_url": f"{url}/oauth/token",
            "profile_url": f"{api}/v3.0/%s/record",
        }

    def extract_email_addresses(self, data: Any) -> list[EmailAddress]:
        """Only those that the person has made public."""
        return [
            EmailAddress(
                email=each["email"],
                primary=each.get("primary") is True,
                verified=each.get("verified") is True,
            )
            for each in extract_from_dict(data, ["person", "emails", "email"]) or []
        ]


BY_KEY: dict[str, type[Configured]] = {"oidc": _OpenID, "github": _GitHub, "orcid": _Orcid}
