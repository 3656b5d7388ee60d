"""Turns a credential into the token to send. A GitHub App uses its key to ask for short-lived ones."""

import time
from functools import lru_cache
from typing import Any

from reviewapp.errors import Invalid
from reviewapp.git.api_client import ApiClient, unless
from reviewapp.git.remotes import Remote
from reviewapp.lib.encryption import decrypt
from reviewapp.models.git import Credential

RENEWAL_SECONDS = 1800  # an App's token lasts an hour


def secret_of(credential: Credential) -> str:
    if credential.kind != Credential.Kind.APP:
        return decrypt(credential.secret)
    period = int(time.time()) // RENEWAL_SECONDS
    return _app_token(credential.address, credential.user_name, credential.secret, period)


def github_api_root(remote: Remote) -> str:
    has_own_host = remote.host == "github.com" or remote.host.endswith(".ghe.com")
    return f"https://api.{remote.host}" if has_own_host else f"{remote.origin}/api/v3"


def app_installation(app: Credential) -> Any:
    remote = Remote.parse(app.address)
    api = _as_app(app)
    if found := unless(404, call=lambda: api.get(f"{api.root}/repos/{remote.name}/installation")):
        return found
    raise Invalid("sign_in_wall", f"The App is not installed on {remote.name}.", http_status=401)


@lru_cache(maxsize=1000)
def _app_token(address: str, app_id: str, encrypted_key: str, period: int) -> str:
    """Return a token for this repository alone, whatever else the App is installed on."""
    app = Credential(address=address, user_name=app_id, secret=encrypted_key)
    api, name = _as_app(app), Remote.parse(address).name.rpartition("/")[2]
    try:
        url = f"{api.root}/app/installations/{app_installation(app)['id']:d}/access_tokens"
        return str(api.call("POST", url, {"repositories": [name]})["token"])
    except (LookupError, TypeError, ValueError):
        raise api.bad_answer() from None


def _as_app(app: Credential) -> ApiClient:
    import jwt  # only now, since it brings `cryptography`

    now = int(time.time())
    claims = {"iss": app.user_name, "iat": now - 60, "exp": now + 480}  # allows for clocks that differ
    return ApiClient(
        github_api_root(Remote.parse(app.address)), lambda: jwt.encode(claims, decrypt(app.secret), "RS256")
    )
