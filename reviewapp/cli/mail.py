import click


@click.group("mail")
def command() -> None:
    """Test and receive mail."""
