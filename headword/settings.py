"""Django settings. docs/settings.md lists the environment variables that they read."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF
from django.conf import global_settings

from headword.home import create_private, home_folder, stored_secret

django_stubs_ext.monkeypatch()
env = environ.Env()

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

HOME = home_folder()
create_private(HOME)
DEMO = env.bool("HEADWORD_DEMO", default=False)
DEBUG = False
SECRET_KEY = env.str("HEADWORD_SECRET_KEY", default="") or stored_secret(HOME)

# Where people reach the site

SITE_URL = env.str("HEADWORD_URL", default="").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^readyz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# How many proxies stand in front, each adding to X-Forwarded-For. Headword speaks no TLS itself, so https means one.
PROXIES = env.int("HEADWORD_PROXIES", default=int(SITE_URL.startswith("https:")))
PUBLIC_RATE_LIMIT = env.int("HEADWORD_PUBLIC_RATE_LIMIT", default=600)  # requests a minute from one address; 0 is off
API_RATE_LIMIT = env.int("HEADWORD_API_RATE_LIMIT", default=3000)  # requests a minute from one user; 0 is off

# The site

INSTALLED_APPS = [
    "headword",
    "workbench",
    "ebooktags",
    "archivequery",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "archivequery.public.middleware.PublicMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "workbench.middleware.SignInRequiredMiddleware",
    "workbench.middleware.RefusalMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "headword.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "workbench.templatetags.workbench",
            ],
        },
    }
]
FORM_RENDERER = "workbench.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # so that no installation needs a collectstatic step

REST_FRAMEWORK = {"DEFAULT_SCHEMA_CLASS": "workbench.api.schema.OperationSchema"}
SPECTACULAR_SETTINGS = {"COMPONENT_SPLIT_REQUEST": True, "POSTPROCESSING_HOOKS": [], "SORT_OPERATIONS": False}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English")]
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = env.str("HEADWORD_TIME_ZONE", default="UTC")

# State

DATABASES: dict[str, dict[str, Any]]
if env.str("DATABASE_URL", default=""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "headword.sqlite3"}}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A transaction that reads first and writes later would fail at once instead of waiting its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
            "PRAGMA journal_size_limit=67108864; PRAGMA cache_size=-16000"
        ),
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = HOME / "files"
if env.str("DATABASE_URL", default=""):
    STORAGES = global_settings.STORAGES | {"default": {"BACKEND": "workbench.database_storage.DatabaseStorage"}}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
MAX_UPLOAD_BYTES = env.int("HEADWORD_MAX_UPLOAD_MB", default=4096) * 2**20
#: Hosts on private networks that may be harvested, or "*" for any.
HARVEST_PRIVATE_HOSTS = [host.strip().lower() for host in env.list("HEADWORD_HARVEST_PRIVATE_HOSTS", default=[])]

REDIS_URL = env.str("REDIS_URL", default="")
BROKER_FILE = HOME / "broker.sqlite3"
CELERY_APP = "headword.running.broker.celery_app"  # a function, so that Celery is imported only when needed
if REDIS_URL:
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": {"socket_timeout": 0.25, "socket_connect_timeout": 0.25},  # requests go on without it
        }
    }

# Accounts and security

AUTH_USER_MODEL = "workbench.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "workbench:sign_in"
LOGIN_REDIRECT_URL = "home"
# Browsers share cookies between ports, and the demo may run beside a real installation.
SESSION_COOKIE_NAME = "headword_demo_session" if DEMO else "headword_session"

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25  # hours
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "workbench.addresses.client_address"
AXES_LOCKOUT_TEMPLATE = "workbench/accounts/locked.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "https:", "http:"],  # items' pictures stay on their archives' servers
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "axes": {"level": "ERROR"}},
}
