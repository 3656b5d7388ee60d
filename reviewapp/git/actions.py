"""Actions that link a review to a remote, queue its syncs, and change a project's Git settings."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from reviewapp.access import Level
from reviewapp.actions.events import Kind, record_for_project, touch
from reviewapp.actions.guards import locked, refuse_ended, writing, writing_project
from reviewapp.actions.reviews import LONGEST_TITLE
from reviewapp.errors import Forbidden, Invalid
from reviewapp.git import forges
from reviewapp.git.forges.records import Address
from reviewapp.git.queries import connection_to, is_tracked, link_of, pull_link
from reviewapp.git.remotes import Remote, clean_branch
from reviewapp.git.tracking import look_at
from reviewapp.jobs import queue
from reviewapp.lib import hook_signatures, rate_limits, validation
from reviewapp.lib.encryption import decrypt, encrypt
from reviewapp.models import Actor, Job, Project, Review
from reviewapp.models.git import Credential, GitSettings, Link

State = Link.State
SYNC_MINUTES = range(5, 7 * 24 * 60 + 1)


def start_link(
    project: Project,
    text: str,
    address: Address,
    options: Mapping[str, Any],
    *,
    by: Actor,
    ref: str = "",
    sync_minutes: int = 0,
) -> Link:
    """Create a link and queue its first sync, which opens the review with `options`.

    The options are validated now, while the user is there to correct them. A pull request has one link and
    one review, however often it is pasted.
    """
    if ref and address.ref:
        raise Invalid("bad_url", "That address already names a branch, a commit or a pull request.")
    if options["title"].strip():
        validation.name(options["title"], "title", LONGEST_TITLE)
    validation.prose(options["description"] or "", "description")
    validation.prose(options.get("message", ""), "message")
    for email in options["reviewers"]:
        validation.email(email)
    _check_minutes(sync_minutes)
    rate_limits.enforce("uploads", by.pk, settings.LIMITS.uploads_per_minute)
    with writing_project(project, by, Level.WRITER):
        if address.kind == Link.Kind.PULL and (known := _pasted_again(project, address, options, by)):
            return known
        link = project.links.create(
            actor=by,
            address=text.strip(),
            options=dict(options),
            kind=address.kind,
            forge=address.forge,
            remote=str(address.remote),
            ref=clean_branch(ref) if ref else address.ref,
            sync_minutes=sync_minutes,
        )
        queue.enqueue(Job.Kind.SYNC, link.pk)
        return link


def _pasted_again(project: Project, address: Address, options: Mapping[str, Any], by: Actor) -> Link | None:
    link = pull_link(project, address.remote, address.ref)
    if not (link and link.review) and (connection := connection_to(project, address.remote)):
        link = look_at(connection, int(address.ref)).link
    if link and link.review is None:
        link.options = dict(options)
        link.save(update_fields=["options"])
        queue_sync(link, by)
    return link


def request_sync(review: Review, *, by: Actor) -> Link:
    rate_limits.enforce("uploads", by.pk, settings.LIMITS.uploads_per_minute)
    with writing(review, by, Level.WRITER):
        refuse_ended(review)
        link = link_of(review)
        queue_sync(link, by)
        touch(review)
        return link


def try_again(link: Link, *, by: Actor) -> None:
    """Queue another sync of a link that has no review yet, perhaps because it lacked a credential."""
    rate_limits.enforce("uploads", by.pk, settings.LIMITS.uploads_per_minute)
    with writing_project(link.project, by, Level.WRITER):
        queue_sync(link, by)


def queue_sync(link: Link, by: Actor | None = None) -> None:
    link.state, link.progress, link.actor = State.WAITING, "", by or link.actor
    link.save(update_fields=["state", "progress", "actor"])
    if link.review or not is_tracked(link):
        queue.enqueue_once(Job.Kind.SYNC, link.pk)
    if is_tracked(link):
        queue.enqueue_once(Job.Kind.RECONCILE, link.pk)


def handle_push_hook(slug: str, request: HttpRequest) -> int:
    """Verify a forge's push hook, and queue syncs. It is only a hint to look, so a replay does no harm."""
    git = GitSettings.objects.filter(project__slug=slug).exclude(hook_secret="").first()
    if git and request.content_type != "multipart/form-data":  # a form's bytes are gone once it is parsed
        for forge in forges.installed():
            if forge.is_signed(request, decrypt(git.hook_secret)):
                return sync_on_push(git.project, forge.pushed_ref(request))
    raise Forbidden("bad_signature", "The signature does not match this project's secret.")


def sync_on_push(project: Project, ref: str) -> int:
    """Queue a sync of each link that a push to `ref` ("" for any) may affect. Return how many."""
    links = project.links.filter(review__state__in=Review.ACTIVE, project__archived_at=None, tracked=None)
    moved = [
        link
        for link in links.exclude(kind=Link.Kind.COMMIT)
        if not ref or ref == link.ref or link.kind in (Link.Kind.PULL, Link.Kind.FILE)
    ]
    for link in moved:
        with transaction.atomic():
            queue_sync(link)
    return len(moved)


def sync_on_schedule() -> None:
    """Queue the scheduled syncs that are due."""
    due = Link.objects.filter(next_sync_at__lte=timezone.now()).select_related("review", "project")
    for link in due[:100]:
        with transaction.atomic():
            is_merged = link.review is None or link.review.state == Review.State.MERGED
            following = None if is_merged else timezone.now() + timedelta(minutes=link.sync_minutes)
            unclaimed = Link.objects.filter(pk=link.pk, next_sync_at=link.next_sync_at)
            is_live = link.review and link.review.is_active and not link.project.is_archived
            if unclaimed.update(next_sync_at=following) and is_live:
                queue_sync(link)


def set_schedule(review: Review, minutes: int, *, by: Actor) -> Link:
    _check_minutes(minutes)
    with writing(review, by, Level.WRITER):
        link = link_of(review)
        link.sync_minutes = minutes
        schedule(link)
        touch(review)
        return link


def schedule(link: Link) -> None:
    link.next_sync_at = timezone.now() + timedelta(minutes=link.sync_minutes) if link.sync_minutes else None
    link.save(update_fields=["sync_minutes", "next_sync_at"])


def end_sync(link: Link, code: str = "", error: str = "") -> None:
    """Store a sync's result. If another sync was queued meanwhile, the link stays waiting."""
    with locked(link.review) if link.review else transaction.atomic():
        rows = Link.objects.filter(pk=link.pk)
        rows.update(
            error_code=code, error=error, progress="", **({} if code else {"synced_at": timezone.now()})
        )
        rows.filter(state=State.FETCHING).update(state=State.FAILED if code else State.SYNCED)
        if link.review:
            touch(link.review)


def _check_minutes(minutes: int) -> None:
    if minutes and minutes not in SYNC_MINUTES:
        raise Invalid(
            "bad_schedule",
            f"A link syncs every {SYNC_MINUTES[0]} to {SYNC_MINUTES[-1]:,} minutes, or 0 for never.",
        )


def settings_of(project: Project) -> GitSettings:
    return GitSettings.objects.filter(project=project).first() or GitSettings(project=project)


def add_credential(
    project: Project, address: str, secret: str, *, by: Actor, user_name: str = ""
) -> Credential:
    """Store a token for an HTTP address, or a private key (made if none is given) for an SSH one."""
    remote = Remote.parse(validation.name(address, "address", 400))
    if remote.is_http:
        credential = token_credential(remote, secret, user_name)
    elif remote.scheme == "ssh":
        from reviewapp.git.private_keys import ssh_pair

        private, public = ssh_pair(validation.exact(secret, "key").strip())
        credential = Credential(
            kind=Credential.Kind.KEY, address=str(remote), secret=encrypt(private), public_key=public
        )
    else:
        raise Invalid("bad_credential", "A git:// address takes no credential.")
    with writing_project(project, by, Level.OWNER):
        store_credential(project, credential)
        record_for_project(project, Kind.SETTINGS_CHANGED, by=by, names="Git credentials")
        return credential


def token_credential(remote: Remote, token: str, user_name: str = "") -> Credential:
    if not re.fullmatch(r"[!-~]{1,4000}", token.strip()):
        raise Invalid("bad_credential", "Give a token, which has no spaces. A key needs an SSH address.")
    if not re.fullmatch(r"[!-9;-~]{0,100}", user_name.strip()):
        raise Invalid("bad_credential", "A user name has no spaces or colons.")
    secret = encrypt(token.strip())
    return Credential(
        kind=Credential.Kind.TOKEN, address=str(remote), secret=secret, user_name=user_name.strip()
    )


def app_credential(remote: Remote, app_id: str, private_key: str) -> Credential:
    from reviewapp.git.private_keys import is_rsa

    pem = validation.exact(private_key, "key").strip().removeprefix("\ufeff")
    if not (is_rsa(pem) and re.fullmatch(r"[\w.]{1,100}", app_id, re.ASCII)):
        raise Invalid("bad_credential", "Give the App's ID, and the whole of the .pem file that GitHub made.")
    return Credential(kind=Credential.Kind.APP, address=str(remote), secret=encrypt(pem), user_name=app_id)


def store_credential(project: Project, credential: Credential) -> None:
    """Save a credential in place of any for the same address. The caller holds the project's lock."""
    remote = Remote.parse(credential.address)
    for old in project.credentials.all():
        if Remote.parse(old.address).is_same(remote):
            old.delete()
    credential.project = project
    credential.save()


def remove_credential(credential: Credential, *, by: Actor) -> None:
    with writing_project(credential.project, by, Level.OWNER, archived_too=True):
        credential.delete()
        record_for_project(credential.project, Kind.SETTINGS_CHANGED, by=by, names="Git credentials")


def set_push_on_merge(project: Project, is_on: bool, *, by: Actor) -> None:
    with writing_project(project, by, Level.OWNER):
        if is_on != settings_of(project).push_on_merge:
            GitSettings.objects.update_or_create(project=project, defaults={"push_on_merge": is_on})
            record_for_project(project, Kind.SETTINGS_CHANGED, by=by, names="push on merge")


def renew_hook_secret(project: Project, *, by: Actor) -> str:
    """Replace the push hook's secret, and return the new one. It is not shown again."""
    secret = hook_signatures.new_secret()
    with writing_project(project, by, Level.OWNER):
        GitSettings.objects.update_or_create(project=project, defaults={"hook_secret": encrypt(secret)})
        record_for_project(project, Kind.SETTINGS_CHANGED, by=by, names="the push hook's secret")
    return secret
