"""Every setting is an environment variable with the prefix `GALLEY_`. See docs/settings.md."""

import django_stubs_ext

from reviewapp.environment import fingerprint, stored_secret
from reviewapp.limits import MIB, Limits
from reviewapp.settings.api import *  # noqa: F403
from reviewapp.settings.base import BASE, DATA_DIR, IS_HTTPS, PACKAGE_DIR, env
from reviewapp.settings.base import BASE_URL as BASE_URL
from reviewapp.settings.mail import *  # noqa: F403
from reviewapp.settings.storage import *  # noqa: F403

django_stubs_ext.monkeypatch()

# Galley

LIMITS = Limits.from_environment()
CHECK_OUTSIDE_LINKS: bool = env.bool("CHECK_OUTSIDE_LINKS", True)
REMOTE_IMAGES: bool = env.bool("REMOTE_IMAGES", True)
OPEN_SIGN_UP: bool = env.bool("OPEN_SIGN_UP", True)
INVITATION_DAYS: int = env.int("INVITATION_DAYS", 14)
CHECK_THREADS: int = env.int("CHECK_THREADS", 2)

# Django

DEBUG = env.bool("DEBUG", False)
SECRET_KEY = env.str("SECRET_KEY", "") or stored_secret(DATA_DIR / "secret_key")
ROOT_URLCONF = "reviewapp.urls"
WSGI_APPLICATION = "reviewapp.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "reviewapp",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "reviewapp.web.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "reviewapp.web.middleware.RefusalMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package, where APP_DIRS finds them.
        "DIRS": [] if (PACKAGE_DIR / "templates").exists() else [PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "reviewapp.templatetags.galley"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

# The address changes with the files, so browsers may keep them for ever, with no build step.
STATIC_URL = f"/static/{fingerprint(PACKAGE_DIR / 'static')}/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else 365 * 24 * 3600

DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * LIMITS.max_revision_bytes + MIB  # JSON escapes can double a text
DATA_UPLOAD_MAX_NUMBER_FILES = LIMITS.max_revision_files
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2 * LIMITS.max_revision_files + 1000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": env.str("LOG_LEVEL", "WARNING")},
    "filters": {"crashes": {"()": "django.utils.log.CallbackFilter", "callback": lambda line: line.exc_info}},
    "loggers": {"django": {"handlers": []}, "django.request": {"level": "ERROR", "filters": ["crashes"]}},
}

# Security

ALLOWED_HOSTS = [
    BASE.hostname or "",
    "localhost",
    "127.0.0.1",
    "[::1]",
    *env.list("ALLOWED_HOSTS", default=[]),
]
CSRF_TRUSTED_ORIGINS = [f"{BASE.scheme}://{BASE.netloc}"]
CSRF_FAILURE_VIEW = "reviewapp.web.failures.csrf_failure"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = IS_HTTPS
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if IS_HTTPS else None

# Accounts

AUTH_USER_MODEL = "reviewapp.User"
AUTHENTICATION_BACKENDS = ["reviewapp.web.auth.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "inbox"
ACCOUNT_ADAPTER = "reviewapp.web.auth.AccountAdapter"
ACCOUNT_SIGNUP_FORM_CLASS = "reviewapp.web.name_form.NameForm"
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "mandatory"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_USER_DISPLAY = "reviewapp.web.auth.name_of"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_RATE_LIMITS = {"login": f"{LIMITS.sign_ins_per_minute}/m/ip"}
