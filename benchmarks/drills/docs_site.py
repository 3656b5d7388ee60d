"""The site that each drill's review holds: four formats, an include, a Vale style and a German page."""

from tests.support.vale import SET_UP

MOST_CLIENTS = 20
# A paragraph for each client to edit, and one for it to suggest in, so that all their changes can merge.
PAGE = "# Drill\n" + "".join(
    f"\nWriter {n} keeps notes (saved {n}).\n\nReviewer {n} has ideas (applied {n}).\n"
    for n in range(MOST_CLIENTS)
)
STEPS = [f"Step {number} reads the gauge" for number in range(50)]
TYPED_PAGE = "# Steps\n\n<Note>Take them in order.</Note>\n\n" + "".join(f"{step}.\n\n" for step in STEPS)
OTHER_FILES = {
    **SET_UP,
    "mkdocs.yml": "site_name: Tide\nmarkdown_extensions: [admonition, pymdownx.snippets]\n",
    "docs/start.md": '# Start\n\n!!! note\n    See [it](index.md), perhaps.\n\n--8<-- "tide.txt"\n',
    "tide.txt": "The tide turns twice a day.\n",
    "README.de.md": "# Gezeiten\n\nDie Flut kommt zweimal am Tag, und wir messen sie mit einem Fehlr.\n",
    "guide.adoc": "= Guide\n\nNOTE: The gauge works accross hosts.\n",
    "steps.mdx": TYPED_PAGE,
}
# One finding in each of these shows that the file was read as what it is.
FINDINGS = {"docs/start.md": "perhaps", "README.de.md": "Fehlr", "guide.adoc": "accross"}


def files_in(folder: str, *, is_whole: bool) -> tuple[str, list[dict[str, str]]]:
    """The path of the page that clients change, and every file. Release 0.1.0 takes that page alone."""
    files = {"docs/index.md": PAGE, **(OTHER_FILES if is_whole else {})}
    upload = [{"path": f"{folder}/{path}", "content": text} for path, text in files.items()]
    return upload[0]["path"], upload
