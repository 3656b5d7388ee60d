"""Reads and makes private keys. It is imported when needed, since `cryptography` takes 8 MiB."""

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey

from reviewapp.errors import Invalid


def is_rsa(pem: str) -> bool:
    try:
        return isinstance(serialization.load_pem_private_key(pem.encode(), None), RSAPrivateKey)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        return False


def ssh_pair(given: str) -> tuple[str, str]:
    """Return the private and the public key, of a new pair if no private key is given."""
    load = serialization.load_ssh_private_key if "OPENSSH" in given else serialization.load_pem_private_key
    try:
        key = load(f"{given}\n".encode(), None) if given else Ed25519PrivateKey.generate()
        private = key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.OpenSSH, serialization.NoEncryption()
        )
        public = key.public_key().public_bytes(
            serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
        )
    except (ValueError, TypeError, UnsupportedAlgorithm):
        message = "That is not a private key without a passphrase. Leave it empty, and Galley makes one."
        raise Invalid("bad_credential", message) from None
    return private.decode(), f"{public.decode()} galley"
