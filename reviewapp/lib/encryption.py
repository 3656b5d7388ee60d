"""Encrypts the secrets that Galley must read again, such as Git credentials, under its secret key.

`cryptography` takes 8 MiB, and many servers store no secret, so it is imported when it is first needed.
"""

import base64
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.crypto import salted_hmac

from reviewapp.errors import Conflict

if TYPE_CHECKING:
    from cryptography.fernet import MultiFernet


def encrypt(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode()


def decrypt(encrypted: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _cipher().decrypt(encrypted).decode()
    except InvalidToken:
        message = "A stored secret cannot be read, because GALLEY_SECRET_KEY has changed. Enter it again."
        raise Conflict("secret_unreadable", message) from None


def _cipher() -> "MultiFernet":
    from cryptography.fernet import Fernet, MultiFernet

    secrets = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    keys = (salted_hmac("galley.sealing", "", secret, algorithm="sha256").digest() for secret in secrets)
    return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in keys])
