"""A small Vale style."""

import io
import zipfile

INI = "StylesPath = styles\nMinAlertLevel = suggestion\n\n[*.{md,rst}]\nBasedOnStyles = House\n"
TERMS = """extends: substitution
message: "Use '%s', not '%s'."
link: https://example.com/terms
level: error
ignorecase: true
swap:
  web site: website
"""
HEDGES = "extends: existence\nmessage: \"Leave out '%s'.\"\nlevel: warning\ntokens: [perhaps]\n"
SPELLING = "extends: spelling\nmessage: \"Is '%s' a word?\"\nlevel: warning\n"
STYLE = {"House/Terms.yml": TERMS, "House/Hedges.yml": HEDGES}
SET_UP = {".vale.ini": INI, **{f"styles/{path}": text for path, text in STYLE.items()}}


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for path, text in files.items():
            opened.writestr(path, text)
    return archive.getvalue()
