import click

from reviewapp.cli.client.api import Api, server_option
from reviewapp.cli.files import printable, show


@click.command("status")
@server_option
def command(url: str) -> None:
    """List the open reviews that you take part in."""
    api = Api(url)
    # In this order, because checks that end between the two calls move a review to "Your turn".
    waiting, yours = (list(api.rows("/inbox", section=section)) for section in ("waiting", "your_turn"))
    waiting = [review for review in waiting if all(review["url"] != each["url"] for each in yours)]
    for title, reviews in (("Your turn", yours), ("Waiting on others", waiting)):
        lines = ["{project} #{number}  {title}  [{status}]  {url}".format_map(review) for review in reviews]
        show(f"{title}:")
        for line in lines or ["nothing"]:
            show(f"  {printable(line)}")
