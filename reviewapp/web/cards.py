"""Threads as cards. A page may have hundreds, so each is rendered once for all that it depends on."""

from collections.abc import Sequence
from typing import Any

from django.core.cache import caches
from django.template import Context
from django.template.engine import Engine
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from reviewapp.models import Comment
from reviewapp.queries.suggestions import digest_of
from reviewapp.queries.threads import Discussion, Note, Pin, discussions
from reviewapp.templatetags.galley import avatar, icon, when
from reviewapp.web.visits import ReviewVisit

MENU = (
    '<details class="menu" data-menu="{}comments/{}/menu">'
    f'<summary class="quiet" aria-label="More about this comment">{icon("more")}</summary>'
    '<div class="menu-items"></div></details>'
)


def cards_of(visit: ReviewVisit, pins: Sequence[Pin], *, with_quote: bool = False) -> dict[int, SafeString]:
    cache, actor = caches["cards"], visit.actor
    shared = {
        "base": visit.review.url,
        "can_discuss": visit.can_discuss,
        "can_triage": visit.can_triage,
        "with_quote": with_quote,
    }
    prefix = ":".join(map(str, [actor and actor.pk, visit.can_revise, *shared.values()]))
    keys = {pin.id: f"{prefix}:{pin.id}:{pin.version}:{hash(pin)}" for pin in pins}
    cached = cache.get_many(keys.values())
    template = Engine.get_default().get_template("review/threads/card.html")
    context = Context({**shared, "me": actor}, use_l10n=False)
    made = {}
    for discussion in discussions(visit.review, [pin for pin in pins if keys[pin.id] not in cached], actor):
        with context.push(_card(visit, discussion, with_quote)):
            made[keys[discussion.pin.id]] = str(template.render(context))
    cache.set_many(made)
    cached |= made
    return {id: mark_safe(cached[key]) for id, key in keys.items() if key in cached}


def _card(visit: ReviewVisit, discussion: Discussion, with_quote: bool) -> dict[str, Any]:
    """Worked out here, because a look-up in a template costs several times as much."""
    thread, pin, base = discussion.thread, discussion.pin, visit.review.url
    suggestion, is_applicable = discussion.suggestion, discussion.is_applicable
    wording = (suggestion and suggestion.suggestion) or ""
    state = "resolved" if pin.is_resolved else "unsent" if thread.is_pending else "open"
    return {
        "id": str(pin.id),
        "url": f"{base}threads/{pin.id}",
        "thread": thread,
        "pin": pin,
        "classes": f"{state} claim" if pin.is_claim else state,
        "claim": thread.claim if pin.is_claim else None,
        "is_copy": thread.origin_id is not None,
        "span": "" if pin.start is None else mark_safe(f' data-start="{pin.start}" data-end="{pin.end}"'),
        "shows_place": with_quote or pin.state != "same" or pin.start is None,
        "notes": [(n.comment, _byline(n.comment, base), n.reactions, _is_plain(n)) for n in discussion.notes],
        "suggestion": suggestion,
        "is_applicable": is_applicable,
        "shown": f"{pin.id}:{digest_of(wording)}" if is_applicable and visit.can_revise else "",
        "is_resolved": pin.is_resolved,
        "is_sent": not thread.is_pending,
    }


def _is_plain(note: Note) -> bool:
    comment = note.comment
    is_marked = comment.hidden_reason or comment.is_deleted or comment.is_pending
    return not (is_marked or note.reactions) and comment.suggestion is None


def _byline(comment: Comment, base: str) -> SafeString:
    author = f"{avatar(comment.author)}<strong>{escape(comment.author)}</strong>"
    edited = '<span class="muted small">edited</span>' if comment.edited_at else ""
    menu = "" if comment.is_deleted else MENU.format(base, comment.pk)
    return mark_safe(f"{author}{when(comment.created_at)}{edited}{menu}")
