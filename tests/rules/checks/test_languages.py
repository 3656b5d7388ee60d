"""Spelling in other languages, and American or British spelling."""

import unicodedata

import pytest

from rules.checks.config import Config
from rules.checks.team_files import decode_team_file
from rules.errors import RulesError
from rules.languages.detection import from_path
from rules.sites.tree import Tree
from tests.rules.findings import assert_flags, findings_of

GERMAN = """# ⟦Instalation⟧

Mit Tidewatch ist die ⟦Konfigurationsdatie⟧ im Repository, und das ist leider nicht ⟦moglich⟧. Führen Sie
`kubectl aply` aus, bzw. öffnen Sie die Logdatei im Docker-Container. Die Ein- und Ausgabe wird gepusht.
Fragen Sie Herrn Kowalczyk nach kubectl und der GitHub-Oberfläche.
"""
FRENCH = "L’utilisateur ouvre le fichier avec Tidewatch, puis l’⟦aplication⟧ démarre pour le ⟦dévelopeur⟧.\n"


@pytest.mark.needs("de_DE.dic", "fr.dic")
@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("text", "fixes"),
    [(GERMAN, ["Installation", "Konfigurationsdatei", "möglich"]), (FRENCH, ["application", "développeur"])],
)
def test_slips_are_found_and_names_code_and_english_terms_are_not(text, fixes, form):
    found = assert_flags("spelling", unicodedata.normalize(form, text))
    assert [finding.fixes[0].text for finding in found] == fixes
    assert not any(fix.safe for finding in found for fix in finding.fixes)


@pytest.mark.needs("de_DE.dic", "fr.dic")
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("de.md", "Die quelloffene Rechnernamenauflösung ist vorkompiliert, schreibbar und wird gemergt."),
        ("de.md", "Die Skripte zur Paketierung sind von Florian Rehnisch, siehe uscan(1) und debmake."),
        ("de.md", "Das ⟦Verzeichniss⟧ und die ⟦Vorraussetzungen⟧ ⟦weden⟧ mit dem ⟦Standart⟧ geprüft."),
        ("fr.md", "Le superutilisateur a forké un archiveur multiplateforme pour le ⟦sytème⟧."),
    ],
)
def test_coined_words_and_commands_pass_and_slips_that_look_like_them_do_not(path, text):
    assert_flags("spelling", f"{text}\n", f"a.{path}")


@pytest.mark.needs("de_DE.dic", "fr.dic")
def test_the_path_or_the_setting_names_the_language_unless_the_text_is_in_another():
    assert_flags("spelling", "# ⟦Instalation⟧ starten\n", "docs/de/a.md")
    assert_flags("spelling", "# ⟦Instalation⟧ starten\n", "a.md", 'language = "de"')
    assert_flags("spelling", "# Instalation starten\n", "a.de.md", 'vocabulary = ["Instalation"]')
    assert_flags("spelling", FRENCH, "a.md", 'language = "de"')
    assert_flags("spelling.slip", "It works ⟦accross⟧ all of the hosts.\n", "docs/fr/a.md")


def test_a_missing_dictionary_is_named_and_the_project_can_bring_one(monkeypatch):
    monkeypatch.setattr("rules.languages.dictionaries.installed", dict)
    text = "El programa se ⟦configra⟧ para los usuarios.\n"
    [notice] = findings_of("spelling", text)
    assert all(words in notice.message for words in ("Spanish", "hunspell-es", "dictionaries/es.dic"))
    words = "7\r\nel\r\nprograma \r\nse\r\nconfigura\r\npara\r\nlos\r\nusuario/S\r\n"
    own = {
        "dictionaries/es_ES.aff": "SET ISO8859-1\nSFX S Y 1\nSFX S 0 s .\n",
        "dictionaries/es_ES.dic": words,
    }
    [found] = assert_flags("spelling", text, tree=Tree(dictionaries=own))
    assert found.fixes[0].text == "configura"


@pytest.mark.parametrize(
    ("path", "tag"),
    [
        *(("README.de.md", "de"), ("README_zh-CN.md", "zh-CN"), ("docs/pt_br/a.md", "pt-BR")),
        *(("fr/a.de.md", "de"), ("docs/go/node.js.md", None), ("use-it.md", None)),
    ],
)
def test_a_path_names_a_language(path, tag):
    assert from_path(path) == tag


@pytest.mark.parametrize(
    ("language", "text", "fixes"),
    [
        (
            "en-GB",
            "⟦Color⟧ the ⟦center⟧ and ⟦organize⟧ it by size, error or license.",
            "Colour centre organise",
        ),
        ("en-US", "We ⟦analysed⟧ four ⟦colours⟧ of the Labour Party, as you advise.", "analyzed colors"),
        ("en-GB", "The color is set by `color`, and the filter is called for it.", ""),
        ("en", "The color is the centre of it.", ""),
    ],
)
def test_a_project_chooses_american_or_british_spelling(language, text, fixes):
    found = assert_flags("spelling.variant", text, settings=f'language = "{language}"')
    assert [finding.fixes[0].text for finding in found] == fixes.split()


def test_a_language_is_a_code():
    assert Config.from_toml('language = "EN_gb"').to_dict() == {"language": "en-GB"}
    with pytest.raises(RulesError, match="such as “de”"):
        Config.from_toml('language = "German"')


@pytest.mark.parametrize("saved_as", ["iso8859-2", "utf-8", "utf-8-sig", "utf-16"])
def test_a_dictionary_is_read_in_the_encoding_that_it_names_or_was_saved_in(saved_as):
    files = {"dictionaries/pl.aff": "SET ISO8859-2\n", "dictionaries/pl.dic": "4\nto\njest\nduży\nbłąd\n"}
    own = {path: decode_team_file(path, text.encode(saved_as)).text for path, text in files.items()}
    [found] = assert_flags("spelling", "To jest duży ⟦błąt⟧.\n", "a.pl.md", tree=Tree(dictionaries=own))
    assert found.fixes[0].text == "błąd"
