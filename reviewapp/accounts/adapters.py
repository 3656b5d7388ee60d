"""The django-allauth adapters and forms, for signing in by password or by OpenID Connect."""

import hashlib
import logging
from typing import Any
from urllib.parse import urlsplit

import requests
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import SignupForm
from allauth.account.models import EmailAddress
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django import forms
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.http import HttpRequest

from reviewapp.accounts.actions import refuse_sign_up, verified_account
from reviewapp.accounts.forms import NameForm
from reviewapp.actions.members import accept_all_invitations, actor_at
from reviewapp.errors import Forbidden, Refusal
from reviewapp.lib.validation import one_line
from reviewapp.mail.recipients import queue_mail
from reviewapp.models import Delivery, User

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return bool(settings.SIGN_UP != ["invitation"])

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Queue allauth's mail like any other. Its URLs use BASE_URL, never the Host header."""
        site = {"name": "Galley", "domain": urlsplit(settings.BASE_URL).netloc}
        message = self.render_mail(template_prefix, email, {"email": email, **context, "current_site": site})
        asked_at = self.request.build_absolute_uri("/")
        text = message.body.replace(asked_at, f"{settings.BASE_URL}/")
        queue_mail(email, Delivery.Reason.ACCOUNT, subject=message.subject, text=text)

    def add_message(
        self, request: HttpRequest, level: int, template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        if not template.endswith(("logged_in.txt", "logged_out.txt")):  # the page makes those plain
            super().add_message(request, level, template, *args, **kwargs)

    @transaction.atomic
    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        old = email_address.user.email
        is_confirmed: bool = super().confirm_email(request, email_address)
        if is_confirmed:
            actor = User.objects.get(pk=email_address.user_id).actor
            if old != actor.email:
                actor.aliases.create(address=old)
            accept_all_invitations(actor)
        return is_confirmed


class SignUpForm(SignupForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        address: str = super().clean_email()
        try:
            refuse_sign_up(address)
        except Forbidden as refusal:
            raise forms.ValidationError(refusal.message) from None
        return address


class NewAccountForm(NameForm):
    """The sign-up form for an address that is already verified."""

    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text="At least 8 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if settings.SOCIALACCOUNT_ONLY:
            del self.fields["password"]


def sign_in_options(request: HttpRequest) -> dict[str, object]:
    """Tell templates how people can sign in and sign up (a context processor)."""
    return {
        "sign_on_name": settings.OIDC_URL and settings.OIDC_NAME,
        "has_passwords": not settings.SOCIALACCOUNT_ONLY,
        "is_by_invitation": settings.SIGN_UP == ["invitation"],
    }


def name_of(user: User) -> str:
    return user.actor.name


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend=settings.AUTHENTICATION_BACKENDS[0])


class ProviderFailed(Refusal):
    status = 502

    def __init__(self) -> None:
        message = f"Galley could not reach {settings.OIDC_NAME}. Try again, or tell an admin."
        super().__init__("provider_failed", message)


class ProviderSession(requests.Session):
    def request(self, *args: Any, **options: Any) -> requests.Response:
        options.setdefault("timeout", 10)
        try:
            response = super().request(*args, **options)
            if response.request.method == "GET":  # allauth itself explains a POST that is refused
                response.raise_for_status()
                response.json()
        except requests.RequestException as error:
            logger.warning("The OpenID Connect provider failed: %s", error)
            raise ProviderFailed from error
        return response


def provider_problem() -> str | None:
    """Say why the provider's discovery document cannot be used, if it cannot."""
    try:
        with ProviderSession() as session:
            found = session.get(SignOnAdapter().get_provider(None, "sso").server_url).json()
    except ProviderFailed as failure:
        return f"Check GALLEY_OIDC_URL, and that the provider runs. It said: {failure.__cause__}"
    if "authorization_endpoint" not in found:
        return "GALLEY_OIDC_URL must be the issuer's URL. This one has no OpenID configuration."
    return None


def _claims_of(sociallogin: SocialLogin) -> dict[str, Any]:
    """Return the claims of the ID token and of userinfo together. AD FS, for one, gives only `sub` there."""
    token, userinfo = (
        dict(sociallogin.account.extra_data.get(key) or {}) for key in ("id_token", "userinfo")
    )
    if token and userinfo and token.get("sub") != userinfo.get("sub"):  # OpenID Connect Core, 5.3.2
        logger.warning("The provider's ID token and userinfo name different subjects.")
        raise Forbidden("sign_on_failed", f"{settings.OIDC_NAME} named two different people. Tell an admin.")
    if token and token.get("nonce") != sociallogin.state.get("nonce"):  # 3.1.3.7
        logger.warning("The provider's ID token does not have the nonce that was sent.")
        raise Forbidden("sign_on_failed", f"{settings.OIDC_NAME} answered another sign-in. Try again.")
    if userinfo.get("email") not in (None, token.get("email")):
        token.pop("email_verified", None)  # it speaks of another address
    return token | {name: value for name, value in userinfo.items() if value is not None}


class SignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def get_requests_session(self) -> requests.Session:
        return ProviderSession()

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> Any:
        """Add the issuer to the subject id before the look-up, as it is unique only there."""
        identity = f"{settings.OIDC_URL} {sociallogin.account.uid}"
        sociallogin.account.uid = hashlib.sha256(identity.encode()).hexdigest()
        return super().populate_user(request, sociallogin, data)

    @transaction.atomic
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """Connect a first sign-in to an account, only by an address that the provider has verified."""
        claims, provider = _claims_of(sociallogin), sociallogin.provider
        if sociallogin.is_existing:
            return
        addresses = provider.extract_email_addresses({"userinfo": claims})
        provider.cleanup_email_addresses(None, addresses)  # this applies OIDC_TRUST_EMAILS
        address = next((each.email.lower() for each in addresses if each.verified), "")
        if not address:
            message = f"Galley needs a verified email address, and {settings.OIDC_NAME} gave none for you."
            raise Forbidden("address_not_verified", message)
        if actor_at(address) is None:
            refuse_sign_up(address)
        name = one_line(str(claims.get("name") or ""))
        sociallogin.connect(request, verified_account(address, name=name[:100]))

    def on_authentication_error(self, request: HttpRequest, provider: object, **details: Any) -> None:
        if details.get("exception"):
            advice = "Check the client's id and secret, and GALLEY_OIDC_AUTH_METHOD."
            advice = advice if "access token" in str(details["exception"]) else ""
            logger.warning("Signing in by OpenID Connect failed: %s %s", details["exception"], advice)
        elif error := request.GET.get("error"):
            logger.warning("The provider refused: %.100r %.300r", error, request.GET.get("error_description"))
        message = f"Signing in with {settings.OIDC_NAME} was cancelled, or did not work. Try again."
        raise Forbidden("sign_on_failed", message)
