"""Django's settings, read from the environment. docs/settings.md describes each variable."""

import os
import re
import secrets
import tempfile
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

_env = environ.Env()
_PACKAGE = Path(__file__).resolve().parent
#: A “/” or “?” ends the host early, and the rest of the password would pass for a path or a query.
_CUT_PASSWORD = re.compile(r"[^/?]*:[^/?]*(/[^?]*|\?[^=]*)@")


def _text(name: str, default: str = "") -> str:
    """Compose passes an unset variable as an empty one, so empty means unset."""
    return os.environ.get(name, "").strip() or default


def _number(name: str, default: int, least: int = 1) -> int:
    value = _text(name, str(default))
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number from {least}, not “{value}”.")
    return int(value)


def _port(url: str) -> int | None:
    parts = urlsplit(url)
    if "@" in parts.fragment:
        raise ValueError("A “#” has cut the password.")
    return parts.port


def _url(
    name: str, schemes: Collection[str], example: str, parse: Callable[[str], object] = _port
) -> str:
    """The refusal quotes neither the value nor the parser's error: both may hold a password."""
    value = _text(name)
    if not value:
        return value
    scheme, _, rest = value.partition("://")
    if scheme in schemes and not _CUT_PASSWORD.match(rest):
        with suppress(ValueError):
            parse(value)
            return value
    advice = " Percent-encode the password: “/” is %2F." if "@" in rest else ""
    raise ImproperlyConfigured(f"{name} must look like {example}.{advice}")


def _provider(
    name: str, id_variable: str, secret_variable: str, url_variable: str, url: str = ""
) -> dict[str, str] | None:
    """A sign-in provider is set up whole, or not at all."""
    url = _url(url_variable, ["http", "https"], "https://sign-in.example.org") or url
    given = {id_variable: _text(id_variable), secret_variable: _text(secret_variable)}
    if not any(given.values()) and not _text(url_variable):
        return None
    if lacking := [
        variable for variable, value in (given | {url_variable: url}).items() if not value
    ]:
        raise ImproperlyConfigured(f"To sign in with {name}, set {' and '.join(lacking)} as well.")
    url = url.removesuffix("/.well-known/openid-configuration").rstrip("/")
    return {
        "name": name,
        "url": url,
        "client_id": given[id_variable],
        "secret": given[secret_variable],
    }


def _generated_key() -> str:
    path = DATA_DIR / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=DATA_DIR) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)  # Of processes that start together, exactly one wins.
    return path.read_text()


DATA_DIR = Path(_text("BAKEOFF_DATA_DIR", platformdirs.user_data_dir("bakeoff")))
DATA_DIR = DATA_DIR.expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

SECRET_KEY = _text("BAKEOFF_SECRET_KEY") or _generated_key()
DEBUG = bool(_number("BAKEOFF_DEBUG", 0, least=0))
SITE_URL = _url("BAKEOFF_URL", ["http", "https"], "https://bakeoff.example.org").rstrip("/")
REDIS_URL = _url("REDIS_URL", ["redis", "rediss", "redis+socket"], "redis://host:6379/0")
# The server speaks no TLS, so an https address means that a proxy stands in front.
TRUSTED_PROXIES = _number("BAKEOFF_TRUSTED_PROXIES", int(SITE_URL.startswith("https:")), least=0)
METRICS_TOKEN = _text("BAKEOFF_METRICS_TOKEN")
UPLOADS_PER_MINUTE = _number("BAKEOFF_UPLOADS_PER_MINUTE", 120)
MAX_ATTACHMENT_MB = _number("BAKEOFF_MAX_ATTACHMENT_MB", 4096)
SCORING_SLOTS = _number("BAKEOFF_SCORING_SLOTS", 2)
SCORING_SECONDS = _number("BAKEOFF_SCORING_SECONDS", 15)
SCORING_MEMORY_MB = _number("BAKEOFF_SCORING_MEMORY_MB", 4096)
PROGRAM_SLOTS = _number("BAKEOFF_PROGRAM_SLOTS", 3)
CHECK_SLOTS = _number("BAKEOFF_CHECK_SLOTS", 2)
CHECK_MEMORY_MB = _number("BAKEOFF_CHECK_MEMORY_MB", 2048)

INSTALLED_APPS = [
    "bakeoff.apps.BakeoffConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "django_htmx",
    "ninja",
]

MIDDLEWARE = [
    "bakeoff.middleware.log_requests",
    "bakeoff.middleware.admit_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "bakeoff.middleware.keep_private",
    "bakeoff.middleware.hand_over_redirects",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "bakeoff.web.languages.remember",
    "django.contrib.messages.middleware.MessageMiddleware",
    "bakeoff.middleware.Refusals",
    "django.middleware.csrf.CsrfViewMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

ROOT_URLCONF = "bakeoff.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The wheel holds the templates inside the package; a checkout, beside it.
        "DIRS": [
            next(p for p in (_PACKAGE / "templates", _PACKAGE.parent / "templates") if p.is_dir())
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "bakeoff.web.tags",
            ],
        },
    }
]
FORM_RENDERER = "bakeoff.web.forms.base.Renderer"

# Database and files

_database_url = _url(
    "DATABASE_URL",
    ["postgres", "postgresql", "sqlite"],
    "postgres://user:password@host/name",
    _env.db_url_config,
)
_database: dict[str, Any] = (
    _env.db_url_config(_database_url)
    if _database_url
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "bakeoff.sqlite3"}
)
if "sqlite" in _database["ENGINE"]:
    # Only these three together keep concurrent writers from "database is locked".
    _database["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }
else:
    _database["OPTIONS"] = {
        "connect_timeout": 5,
        "keepalives_idle": 10,
        "tcp_user_timeout": 30_000,
        # A machine that vanishes inside a transaction must not keep its locks.
        "options": "-c idle_in_transaction_session_timeout=45s",
    } | _database.get("OPTIONS", {})
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

# Rate limits count here, so they hold across processes and while Redis is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "bakeoff_cache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}

_files: dict[str, Any] = {
    "BACKEND": "bakeoff.storage.DurableStorage",
    "OPTIONS": {"location": DATA_DIR / "files"},
}
if _text("BAKEOFF_S3_BUCKET"):
    _endpoint = _url("BAKEOFF_S3_ENDPOINT", ["http", "https"], "https://s3.example.org")
    _files = {
        "BACKEND": "bakeoff.storage.object_storage",
        "OPTIONS": {
            "bucket_name": _text("BAKEOFF_S3_BUCKET"),
            "endpoint_url": _endpoint or None,
        },
    }
STORAGES = {
    "default": _files,
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "bakeoff.disk.UploadHandler",
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

# Accounts and mail

AUTH_USER_MODEL = "bakeoff.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "bakeoff.web.accounts.Adapter"
ACCOUNT_FORMS = {
    "signup": "bakeoff.web.forms.accounts.SignupForm",
    "reset_password_from_key": "bakeoff.web.forms.accounts.ResetPasswordForm",
}
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]
# allauth would mail inside the request. domain/verification.py queues the link instead.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_CONFIRMATION_EXPIRE_DAYS = 7
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Bakeoff] "
ACCOUNT_PREVENT_ENUMERATION = False
ACCOUNT_SESSION_REMEMBER = True
# Tight for one account, loose for one address: a whole campus may share it.
ACCOUNT_RATE_LIMITS = {
    "login": "600/m/ip",
    "login_failed": "300/m/ip,10/5m/key",
    # Shared by every page that asks a signed-in person for their password.
    "change_password": "10/5m/user",
    "signup": "300/10m/ip",
    "reset_password": "100/m/ip,3/5m/key",
    "reset_password_from_key": "100/m/ip",
    "confirm_email": "5/10m/user",
}

SOCIALACCOUNT_ADAPTER = "bakeoff.web.providers.Adapter"
SOCIALACCOUNT_AUTO_SIGNUP = False
_providers = {
    "oidc": _provider(
        _text("BAKEOFF_OIDC_NAME", "OpenID Connect"),
        "BAKEOFF_OIDC_CLIENT_ID",
        "BAKEOFF_OIDC_SECRET",
        "BAKEOFF_OIDC_URL",
    ),
    "github": _provider(
        "GitHub",
        "BAKEOFF_GITHUB_CLIENT_ID",
        "BAKEOFF_GITHUB_SECRET",
        "BAKEOFF_GITHUB_URL",
        "https://github.com",
    ),
    "orcid": _provider(
        "ORCID",
        "BAKEOFF_ORCID_CLIENT_ID",
        "BAKEOFF_ORCID_SECRET",
        "BAKEOFF_ORCID_URL",
        "https://orcid.org",
    ),
}
SIGN_IN_PROVIDERS = {key: each for key, each in _providers.items() if each}
if _orcid := _providers["orcid"]:
    _orcid["api_url"] = _url(
        "BAKEOFF_ORCID_API_URL", ["http", "https"], "https://pub.orcid.org"
    ).rstrip("/")

_mail = _url("BAKEOFF_EMAIL_URL", _env.EMAIL_SCHEMES, "smtp+tls://user:password@host:587")
HAS_MAIL = bool(_mail)
if HAS_MAIL and not SITE_URL:
    raise ImproperlyConfigured("Set BAKEOFF_URL as well as BAKEOFF_EMAIL_URL: mail links need it.")
globals().update(_env.email_url_config(_mail or "dummymail://"))
EMAIL_TIMEOUT = 10

# Security

_site = urlsplit(SITE_URL)
if SITE_URL and not (_site.hostname and not _site.path):
    raise ImproperlyConfigured("BAKEOFF_URL must look like https://bakeoff.example.org.")
DEFAULT_FROM_EMAIL = _text("BAKEOFF_EMAIL_FROM", f"bakeoff@{_site.hostname or 'localhost'}")
ALLOWED_HOSTS = [_site.hostname, "localhost", "127.0.0.1", "[::1]"] if SITE_URL else ["*"]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
CSRF_FAILURE_VIEW = "bakeoff.web.views.site.form_expired"
_tls = _site.scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _tls
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _tls
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _tls else 0
SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

# Language and logs

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [_PACKAGE / "locale"]
TIME_ZONE = "UTC"

_log_format = _text("BAKEOFF_LOG_FORMAT", "text" if os.isatty(2) else "json").lower()
if _log_format not in ("json", "text"):
    raise ImproperlyConfigured("BAKEOFF_LOG_FORMAT must be json or text.")
_log_level = _text("BAKEOFF_LOG_LEVEL").upper()
if _log_level not in ("", "DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("BAKEOFF_LOG_LEVEL must be debug, info, warning or error.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "bakeoff.logs.JsonFormatter"},
        "text": {"()": "bakeoff.logs.TextFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _log_format}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # A person is told of starting and stopping, but not of each request and job.
        "bakeoff": {"level": _log_level or ("WARNING" if _log_format == "text" else "INFO")},
        "bakeoff.jobs.runner": {"level": _log_level or "INFO"},
        "bakeoff.draining": {"level": _log_level or "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
