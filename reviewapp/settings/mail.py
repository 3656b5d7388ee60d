"""Mail, out and in."""

from reviewapp.settings.base import BASE, DATA_DIR, IS_HTTPS, env

MAIL_DIR = DATA_DIR / "mail"
MAIL_IS_KEPT = not env.str("EMAIL_URL", "")
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", f"Galley <galley@{BASE.hostname if IS_HTTPS else 'localhost'}>")
EMAIL_TIMEOUT = 20
if MAIL_IS_KEPT:
    EMAIL_BACKEND = "reviewapp.notify.mailbox.MailboxBackend"
else:
    vars().update(env.email_url("EMAIL_URL"))
