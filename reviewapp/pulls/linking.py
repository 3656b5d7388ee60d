"""Links an account on a forge to one in Galley, by OAuth. Only signing in there proves whose it is."""

import base64
import hashlib
import secrets
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from reviewapp.access import projects_of
from reviewapp.errors import Conflict, Forbidden, Invalid, Refusal
from reviewapp.git.api_client import ApiClient
from reviewapp.git.forges.base import Forge
from reviewapp.git.forges.records import Person
from reviewapp.git.tracking import forge_of, look_at_all
from reviewapp.lib.encryption import decrypt
from reviewapp.models import Actor
from reviewapp.models.pulls import Connection, ForgeAccount
from reviewapp.pulls.people import account_of

SESSION_KEY = "forge_sign_in"


def callback_url(forge: Forge) -> str:
    """Each forge has its own, so that one cannot be handed a code of another's (RFC 9700, 4.4.2.2)."""
    return settings.BASE_URL + reverse("forge_accounts_callback", args=[_key_of(forge)])


def _key_of(forge: Forge) -> str:
    return hashlib.sha256(forge.site_url.encode()).hexdigest()[:32]


def sites_for(actor: Actor) -> dict[str, Connection]:
    """Return the forges of the actor's projects, each with the best connection to sign in through."""
    connections = Connection.objects.filter(project__in=projects_of(actor)).select_related("project")
    return {forge_of(each).site_url: each for each in connections.order_by("client_id")}


def begin(connection: Connection, session: SessionBase) -> str:
    """Return the forge's page on which to sign in."""
    if not connection.client_id:
        raise Conflict(
            "no_oauth_application", "An owner must first add an OAuth application to the repository."
        )
    forge, state, verifier = forge_of(connection), secrets.token_urlsafe(32), secrets.token_urlsafe(48)
    session[SESSION_KEY] = {"connection": connection.pk, "state": state, "verifier": verifier}
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
    query = {"client_id": connection.client_id, "redirect_uri": callback_url(forge)}
    query |= {"response_type": "code", "scope": forge.oauth_scope, "state": state}
    query |= {"code_challenge": challenge, "code_challenge_method": "S256"}
    return f"{forge.site_url}{forge.oauth_paths[0]}?{urlencode(query)}"


def finish(session: SessionBase, key: str, state: str, code: str, *, by: Actor) -> None:
    """Ask the forge who signed in. Their token is used for that alone, and is not kept."""
    begun = session.pop(SESSION_KEY, {})
    connection = Connection.objects.filter(pk=begun.get("connection", 0), project__in=projects_of(by)).first()
    is_same_forge = connection and key == _key_of(forge_of(connection))
    if not (connection and is_same_forge and code and constant_time_compare(state, begun["state"])):
        raise Forbidden(
            "sign_on_failed", "Signing in on the forge was cancelled, or began elsewhere. Try again."
        )
    forge = forge_of(connection)
    account = account_of(forge, _signed_in_person(forge, connection, code, begun["verifier"]))
    with transaction.atomic():
        by.forge_accounts.filter(site=account.site).update(owner=None)
        ForgeAccount.objects.filter(pk=account.pk).update(owner=by)
        for each in Connection.objects.filter(project__in=projects_of(by), remote__startswith=account.site):
            look_at_all(each)  # so that their open pull requests become theirs


def _signed_in_person(forge: Forge, connection: Connection, code: str, verifier: str) -> Person:
    grant = {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
    grant |= {"client_id": connection.client_id, "redirect_uri": callback_url(forge)}
    grant |= {"client_secret": decrypt(connection.client_secret)} if connection.client_secret else {}
    try:
        token = ApiClient(forge.site_url).call("POST", forge.site_url + forge.oauth_paths[1], grant)[
            "access_token"
        ]
        return forge.person(dict(ApiClient(forge.api_root, lambda: str(token)).get(f"{forge.api_root}/user")))
    except (Refusal, LookupError, TypeError, ValueError):
        message = (
            f"{forge.title} did not confirm who you are. Try again, or ask an owner to check the application."
        )
        raise Invalid("sign_on_failed", message) from None


def unlink(account: ForgeAccount) -> None:
    ForgeAccount.objects.filter(pk=account.pk).update(owner=None)
