import itertools
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import get_type_hints

import pytest
from django.db import connection
from django.db.models import Model, Q
from django.template import Engine
from django.urls import get_resolver
from django.utils import timezone

from reviewapp.access import published_or_own
from reviewapp.lib.prepared_queries import prepared
from reviewapp.models import Actor, Project, Rendering, Review, Revision, RevisionFile, Thread
from reviewapp.models.git import Link, RemoteFile


def threads_of(review, actor):
    return review.threads.filter(published_or_own(actor)).select_related("author")


def times_of(slug, numbers, least):
    reviews = Review.objects.filter(project__slug=slug, number__in=numbers, number__gte=least)
    return reviews.order_by("number").values_list("number", "created_at", "project__check_settings")


def test_it_gives_what_the_queryset_gives_for_every_argument(team, django_assert_num_queries):
    for opened in (team.open(run=False), team.open(run=False), team.open(run=False)):
        opened.comment("cache")
        opened.comment("queue", pending=True)
    threads, times = prepared(threads_of), prepared(times_of)
    for review in Review.objects.all():
        for actor in (team.reviewer.actor, None, team.writer.actor):
            expected = list(threads_of(review, actor))
            with django_assert_num_queries(1):
                found = threads(review, actor)
                assert found == expected
                assert all(each.review is review and each.author.name == "Reviewer" for each in found)
    for slug in ("docs", "other", "'%s"):
        for numbers in ([], [2], [1, 3], [1, 2, 3], [3, 9, 2], list(range(1500))):
            for least in (0, 2, 2**40, 10**30):
                assert times(slug, numbers, least) == list(times_of(slug, numbers, least))
    assert len(times("docs", [1, 2, 3], 2)) == 2


def test_the_query_is_built_once_and_its_rows_are_read_every_time(team):
    calls = []

    @prepared
    def names(handle):
        calls.append(handle)
        return Actor.objects.filter(handle=handle).values_list("name", flat=True)

    assert (names("writer"), names("reader")) == (["Writer"], ["Reader"])
    Actor.objects.update(name="Someone")
    calls.clear()
    assert (names("writer"), calls) == (["Someone"], [])


def test_each_thread_uses_its_own_connection(transactional_db):
    Project.objects.create(slug="docs")
    slugs = prepared(lambda slug: Project.objects.filter(slug=slug).values_list("slug", flat=True))

    def look(slug):
        try:
            return slugs(slug)
        finally:
            connection.close()

    assert slugs("docs") == ["docs"]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(look, ["docs", "other"])) == [["docs"], []]


@pytest.mark.parametrize(
    ("build", "argument"),
    [
        (lambda text: Actor.objects.filter(name__startswith=text), "W"),
        (lambda text: Actor.objects.filter(Q(handle=text) | Q(name__istartswith=text)), "Wri"),
        (lambda text: Actor.objects.filter(Q(name=text) | Q(handle=text.lower())), "Writer"),
        (lambda text: Actor.objects.filter(handle=text.strip()), " writer"),
        (lambda text: Actor.objects.filter(handle=text, user__created_at__lt=timezone.now()), "writer"),
        (lambda number: Actor.objects.filter(pk__in=[number, number + 1]), 1),
        (lambda number: Actor.objects.filter(pk=number, kind="user" if number > 100 else "bot"), 1),
        (lambda number: Actor.objects.all()[:number], 3),
        (lambda is_pending: Thread.objects.filter(is_pending=is_pending), True),
    ],
)
def test_a_query_that_could_give_wrong_rows_is_refused(db, build, argument):
    with pytest.raises(TypeError, match="prepared"):
        prepared(build)(argument)


def test_a_query_cannot_read_an_arguments_other_fields(team):
    with pytest.raises(Actor.DoesNotExist):
        prepared(lambda actor: Actor.objects.filter(name=actor.name))(team.writer.actor)


def prepared_queries_in_use():
    assert get_resolver().url_patterns  # imports every view
    assert Engine.get_default().template_libraries  # and every template tag
    code = prepared(threads_of).__code__
    modules = [module for name, module in sys.modules.items() if name.startswith("reviewapp.")]
    return {
        each for module in modules for each in vars(module).values() if getattr(each, "__code__", 0) is code
    }


def comparable(row):
    if not isinstance(row, Model):
        return row
    fields = {name: value for name, value in vars(row).items() if name != "_state"}
    return fields, {
        name: comparable(other) for name, other in row._state.fields_cache.items() if name != "review"
    }


def test_every_prepared_query_gives_the_rows_that_the_orm_gives(team):
    team.open({"README.md": "# Old\n", "other.md": "# Other\n"}).merge()
    for _ in range(3):  # which offers a rule
        edited = team.open("It has data iterations.\n")
        edited.apply(edited.suggest("data iterations", "data iterators"))
    review = team.open()
    thread = review.comment("cache")
    review.comment("queue", pending=True)
    team.writer.upload(f"{review}/revisions", {"b.md": b"Text.\n"}, left_out="spec.pdf")
    team.reader.put(f"{review}/viewed/README.md", viewed=True)
    team.writer.put(f"{review}/comments/{thread['comments'][0]['id']}/reactions/heart")
    review.revise(f"{review.text()}\nYou recieve a mail.\n")
    file = RevisionFile.objects.latest("pk")
    link = Link.objects.create(project=Project.objects.get(), actor=team.writer.actor, kind=Link.Kind.BRANCH)
    RemoteFile.objects.create(link=link, document=file.document, **file.content)
    actors, ids = list(Actor.objects.all()), {1, 2, 3, *Thread.objects.values_list("pk", flat=True)}
    for model in ("Review", "Document", "IndexedFile"):
        ids |= set(Review._meta.apps.get_model("reviewapp", model).objects.values_list("pk", flat=True))
    values = {
        **{model: list(model.objects.all()) for model in (Project, Review, Revision)},
        Actor: actors,
        Actor | None: [team.reviewer.actor, team.writer.actor, None],
        int: ids,
        list[int]: [[*ids, *(actor.pk for actor in actors)], [thread["id"]], [0]],
        str: ["docs", "%", "", *Rendering.objects.values_list("key", flat=True)],
    }
    queries = prepared_queries_in_use()
    assert len(queries) > 10
    for query in queries:
        types = [hint for name, hint in get_type_hints(query).items() if name != "return"]
        rows_seen = 0
        for args in itertools.product(*(values[each] for each in types)):
            expected = [comparable(row) for row in query.__wrapped__(*args)]
            assert [comparable(row) for row in query(*args)] == expected, (query, args)
            rows_seen += len(expected)
        assert rows_seen, f"Add rows that {query.__name__} finds."
