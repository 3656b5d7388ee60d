"""The pages that connect a repository and show how it is doing, its hook, and linking accounts."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from reviewapp.access import Level, is_member, one, project_for, projects_of
from reviewapp.actions.projects import create_project_named
from reviewapp.errors import Forbidden
from reviewapp.git import forges
from reviewapp.git.tracking import forge_of
from reviewapp.http.error_mapping import problem
from reviewapp.lib.encryption import decrypt
from reviewapp.pulls import actions, forms, linking
from reviewapp.pulls.queries import connection_for
from reviewapp.web.context import ProjectContext, ReviewContext, ViewContext, get_view, post_view


@get_view
def connect_page(ctx: ViewContext) -> HttpResponse:
    return ctx.render(
        "pulls/connect.html",
        projects=projects_of(ctx.by, Level.OWNER).filter(archived_at=None),
        chosen=ctx.cleaned_data(forms.ProjectChoiceForm)["project"],
        forges=sorted((forge.name, forge.title) for forge in forges.installed()),
    )


@post_view
def connect(ctx: ViewContext) -> HttpResponse:
    by, data = ctx.by, ctx.cleaned_data(forms.ConnectForm)
    slug, paths = data.pop("project"), data.pop("paths")
    project = project_for(by, slug, Level.OWNER) if slug else None
    access = actions.try_access(**data)
    with transaction.atomic():
        project = project or create_project_named(access.forge.remote.name.rpartition("/")[2][:100], by=by)
        connection = actions.connect(project, access, by=by, paths=paths)
    actions.install_hook(connection)
    return ctx.redirect(connection.get_absolute_url())


@get_view
def repository(ctx: ProjectContext, id: int) -> HttpResponse:
    connection = connection_for(ctx.by, ctx.project, id)
    pulls = connection.pulls.select_related("link__review__project", "link__project")
    return ctx.render(
        "pulls/repository.html",
        tab="git",
        connection=connection,
        forge=connection.forge_class,
        hook_secret=decrypt(connection.hook_secret) if connection.hook_error else "",
        left_out=pulls.filter(is_left_out=True).exclude(listed_as="").count(),
        failing=pulls.exclude(error="").order_by("-active_at")[:10],
        deliveries=connection.deliveries.all()[:20],
        callback_url=linking.callback_url(forge_of(connection)),
    )


@post_view
def save(ctx: ProjectContext, id: int) -> None:
    actions.change(connection_for(ctx.by, ctx.project, id), by=ctx.by, **ctx.cleaned_data(forms.SettingsForm))


@post_view
def choose_publishing(ctx: ProjectContext, id: int) -> None:
    may_publish = ctx.cleaned_data(forms.SwitchForm)["on"]
    actions.change(connection_for(ctx.by, ctx.project, id), by=ctx.by, may_publish=may_publish)


@post_view
def save_application(ctx: ProjectContext, id: int) -> None:
    actions.change(
        connection_for(ctx.by, ctx.project, id), by=ctx.by, **ctx.cleaned_data(forms.ApplicationForm)
    )


@post_view
def replace_token(ctx: ProjectContext, id: int) -> None:
    actions.replace_token(
        connection_for(ctx.by, ctx.project, id), by=ctx.by, **ctx.cleaned_data(forms.TokenForm)
    )


@post_view
def bring_in(ctx: ProjectContext, id: int) -> None:
    actions.bring_in_open(connection_for(ctx.by, ctx.project, id), by=ctx.by)


@post_view
def disconnect(ctx: ProjectContext, id: int) -> HttpResponse:
    actions.disconnect(connection_for(ctx.by, ctx.project, id), by=ctx.by)
    return ctx.redirect(reverse("project_git", args=[ctx.project.slug]))


@post_view
def set_mirroring(ctx: ReviewContext) -> None:
    actions.set_mirroring(ctx.review, ctx.cleaned_data(forms.SwitchForm)["on"], by=ctx.by)


@csrf_exempt
@require_POST
def hook(request: HttpRequest, id: int) -> HttpResponse:
    try:
        actions.take_hook(id, request)
    except Forbidden as refusal:
        return problem(refusal)
    return HttpResponse(status=202)


@get_view
def accounts(ctx: ViewContext) -> HttpResponse:
    linked = {account.site: account for account in ctx.by.forge_accounts.select_related("stand_in")}
    unlinked = {site: each for site, each in linking.sites_for(ctx.by).items() if site not in linked}
    return ctx.render("pulls/accounts.html", linked=linked.values(), unlinked=unlinked.items())


@post_view
def begin_linking(ctx: ProjectContext, id: int) -> HttpResponse:
    if not is_member(ctx.by, ctx.project):
        raise Forbidden("role_needed", "Only members can link an account through this project.")
    connection = one(ctx.project.connections.all(), "repository", pk=id)
    return ctx.redirect(linking.begin(connection, ctx.request.session))


@get_view
def finish_linking(ctx: ViewContext, key: str) -> HttpResponse:
    linking.finish(ctx.request.session, key, by=ctx.by, **ctx.cleaned_data(forms.CallbackForm))
    return ctx.redirect(reverse("forge_accounts"))


@post_view
def unlink(ctx: ViewContext, id: int) -> None:
    linking.unlink(one(ctx.by.forge_accounts.all(), "account", pk=id))
