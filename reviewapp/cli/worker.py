import click

from reviewapp.cli import services
from reviewapp.cli.django_setup import require_ready, use_django_in_service


@click.command("worker")
@click.option("--lanes", default="", help="Serve only these, such as links,hooks,git. The default is all.")
def command(lanes: str) -> None:
    """Run a worker alone."""
    use_django_in_service()
    from reviewapp.models import Job

    chosen = lanes.replace(",", " ").split()
    if unknown := [lane for lane in chosen if lane not in Job.Lane.values]:
        raise click.UsageError(f"There is no lane {unknown[0]}. There are: {', '.join(Job.Lane.values)}.")
    require_ready()
    services.worker(chosen)
