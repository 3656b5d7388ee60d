"""OpenID Connect, against a provider on this machine."""

import httpx
import pytest
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.test import Client
from oidc_provider_mock import run_server_in_thread

from reviewapp.accounts.adapters import provider_problem
from reviewapp.accounts.sign_in_links import sign_in_link
from reviewapp.models import User
from tests.support.team import PROJECT
from tests.support.waiting import free_port

LOGIN = "/accounts/oidc/sso/login/"
NEW = "new@example.org"


@pytest.fixture(scope="module")
def provider():
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        patch.setenv("no_proxy", "*")
        with httpx.Client(base_url=f"http://127.0.0.1:{server.server_port}", trust_env=False) as client:
            yield client


@pytest.fixture
def options(settings, provider):
    settings.OIDC_URL, settings.OIDC_NAME = str(provider.base_url), "Company"
    options = {"server_url": settings.OIDC_URL, "oauth_pkce_enabled": True}
    client = {"provider_id": "sso", "client_id": "galley", "secret": "secret", "settings": options}
    settings.SOCIALACCOUNT_PROVIDERS = {
        "openid_connect": settings.SOCIALACCOUNT_PROVIDERS["openid_connect"] | {"APPS": [client]}
    }
    return options


@pytest.fixture
def sign_on(team, provider, options):
    def go(email, subject="someone", answer=None, **claims):
        provider.put(f"/users/{subject}", json={"email": email, "email_verified": True} | claims)
        browser = Client(headers={"Host": "localhost"})
        back = provider.post(browser.get(f"{LOGIN}?next=/profile").url, data=answer or {"sub": subject})
        return browser.get(back.headers["Location"], follow=True)

    return go


def test_the_first_sign_on_makes_an_account_that_takes_up_its_invitations(team, sign_on):
    team.owner.post(f"{PROJECT}/members", 201, email=NEW, role="reader")
    page = sign_on("New@Example.org", name="Nia\nNew")
    assert b'value="Nia New"' in page.content
    assert page.client.get("/p/docs/").status_code == 200


def test_a_verified_address_finds_its_account_and_then_the_subject_does(team, sign_on):
    assert sign_on(team.writer.email).context["user"] == team.writer.user
    assert sign_on(team.owner.email).context["user"] == team.writer.user


def test_the_same_subject_at_another_issuer_is_another_person(team, sign_on, settings, options):
    assert sign_on(team.owner.email, "7").context["user"] == team.owner.user
    settings.OIDC_URL = options["server_url"] = settings.OIDC_URL.replace("127.0.0.1", "localhost")
    assert sign_on(team.reader.email, "7").context["user"] == team.reader.user


@pytest.mark.parametrize("verified", [False, None, "false"])
def test_an_address_that_the_provider_does_not_vouch_for_opens_nothing(team, sign_on, verified):
    page = sign_on(team.owner.email, email_verified=verified)
    assert (page.status_code, b"needs a verified email address" in page.content) == (403, True)
    assert page.client.get("/profile").status_code == 302


def test_an_operator_can_vouch_for_the_provider(team, sign_on, options):
    options["verified_email"] = True
    assert sign_on(team.owner.email, email_verified=None).context["user"] == team.owner.user


def test_a_squatters_password_does_not_survive(sign_on):
    Client().post("/accounts/signup/", {"name": "Squatter", "email": NEW, "password1": "the squatter’s own"})
    assert not sign_on(NEW).context["user"].has_usable_password()


@pytest.mark.parametrize("allowed", [["invitation"], ["example.net"]])
def test_it_keeps_to_the_rule_for_signing_up(team, sign_on, settings, allowed):
    settings.SIGN_UP = allowed
    assert sign_on(NEW).status_code == 403
    assert not User.objects.filter(email=NEW).exists()
    assert sign_on(team.writer.email).context["user"] == team.writer.user


def test_a_deactivated_person_stays_out(team, admin, sign_on):
    admin.patch("/admin/users/writer", active=False)
    page = sign_on(team.writer.email)
    assert b"is deactivated" in page.content
    assert page.client.get("/profile").status_code == 302


def test_a_refusal_and_a_provider_that_is_down_are_explained(sign_on, options, client):
    assert b"was cancelled" in sign_on(NEW, answer={"action": "deny"}).content
    options["server_url"] = f"http://127.0.0.1:{free_port()}"
    page = client.get(LOGIN)
    assert (page.status_code, b"could not reach Company" in page.content) == (502, True)
    assert b"Go to the inbox" not in page.content


def test_the_doctor_tests_the_provider(sign_on, options):
    assert provider_problem() is None
    options["server_url"] = f"http://127.0.0.1:{free_port()}"
    assert "Check GALLEY_OIDC_URL" in provider_problem()


@pytest.fixture
def userinfo(monkeypatch):
    """Makes the provider's userinfo say something other than its ID token."""

    def answer(**claims):
        monkeypatch.setattr(OpenIDConnectOAuth2Adapter, "_fetch_user_info", lambda self, token: claims)

    return answer


def test_an_address_and_a_name_may_be_in_the_id_token_alone(sign_on, userinfo):
    userinfo(sub="someone")
    user = sign_on(NEW, name="Nia").context["user"]
    assert (user.email, user.actor.name) == (NEW, "Nia")


def test_the_id_token_vouches_only_for_its_own_address(team, sign_on, userinfo):
    userinfo(sub="someone", email=team.owner.email)
    assert sign_on(NEW).status_code == 403


def test_userinfo_about_another_subject_opens_nothing(team, sign_on, userinfo):
    sign_on(team.owner.email, "the-owner")
    userinfo(sub="the-owner", email=team.owner.email, email_verified=True)
    page = sign_on(NEW)
    assert (page.status_code, b"two different people" in page.content) == (403, True)
    assert page.client.get("/profile").status_code == 302


def test_an_id_token_with_another_nonce_opens_nothing(team, provider, options):
    provider.put("/users/someone", json={"email": team.owner.email, "email_verified": True})
    browser = Client(headers={"Host": "localhost"})
    there = browser.get(LOGIN).url.replace("nonce=", "nonce=other")
    page = browser.get(provider.post(there, data={"sub": "someone"}).headers["Location"])
    assert (page.status_code, b"another sign-in" in page.content) == (403, True)


def test_a_sign_in_link_works_once_and_not_for_long(team, admin, monkeypatch):
    link, browser = sign_in_link(team.writer.user), Client()
    assert b"writer@" in browser.get(link).content
    assert browser.get("/profile").status_code == 302
    assert browser.post(link[:-2]).status_code == 404
    assert browser.post(link, follow=True).context["user"] == team.writer.user
    assert Client().post(link).status_code == 410

    link = sign_in_link(team.reader.user)
    admin.patch("/admin/users/reader", active=False)
    admin.patch("/admin/users/reader", active=True)
    assert Client().post(link).status_code == 410
    monkeypatch.setattr("reviewapp.accounts.sign_in_links.MINUTES", -1)
    assert Client().post(sign_in_link(team.owner.user)).status_code == 410
