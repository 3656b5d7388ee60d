SLIP = "accross"


def readme(name, slip=SLIP):
    return (
        f"# {name}\n\n{name} watches your jobs.\n\n"
        f"You can share one {name} server {slip} all of your clusters.\n\n"
        f"Wait 10 seconds for the {name.lower()[::-1]}.\n"
    )
