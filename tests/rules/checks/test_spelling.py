import pytest

from rules.checks.engine import run_all
from tests.rules.findings import assert_flags, context_for, findings_of


@pytest.mark.parametrize(
    ("marked", "right"),
    [
        ("It works ⟦accross⟧ clusters.", "across"),
        ("There are ⟦afew⟧ jobs left.", "a few"),
        ("Do this before ⟦intializing⟧ the model.", "initializing"),
        ("⟦Teh⟧ end is near.", "The"),
        ("We ⟦recieve⟧ jobs.", "receive"),
        ("Open the ⟦dashbaord⟧ in a browser.", "dashboard"),
        ("It is a well-⟦documneted⟧ format.", "documented"),
        ("Use it for input/⟦ouptut⟧ only.", "output"),
        ("The ⟦serializr⟧ is fast.", "serializer"),
        ("This is ⟦oneof⟧ the options.", "one of"),
        ("It ⟦doesnt⟧ retry.", "doesn't"),
        ("## ⟦Instalation⟧", "Installation"),
    ],
)
def test_a_slip_is_found_and_mended(marked, right):
    (finding,) = assert_flags("spelling.slip", marked)
    assert finding.fixes[0].text == right


@pytest.mark.parametrize(
    "text",
    [
        "See https://example.com/teh and `teh`, or [the list][teh].\n\n```\nteh\n```\n\n[teh]: https://example.com",
        "The middleware deserializes unhandled webhooks, and the colour and color are configurable.",
        "Run ./scripts/buidl, set max_retrys, and pass --verbos to setup.cfg.",
        "The frobnicater is on.\n\n```python\nfrobnicater.start()\n```",
        "Thanks to Marek Nowacki and @jonh for the patch.",
        "The cache is reusable, rerunnable and unbuffered.",
    ],
)
def test_code_names_and_jargon_are_left_alone(text):
    assert findings_of("spelling", text) == []


@pytest.mark.parametrize(
    "text",
    [
        "The tokeniser calls the normaliser, which is customisable.",
        "The operation was canceled, as the other had been cancelled.",
        "The worker rereads the file, and reads it once more.",
        "The address may hold a userinfo part, and the form has two textboxes.",
        "Replacements that a script computes are not offered.",
    ],
)
def test_regular_forms_and_british_or_american_spellings_are_left_alone(text):
    assert findings_of("spelling", text) == []


def test_a_known_misspelling_is_not_learned_from_code():
    assert_flags("spelling", "`teh` &amp; &copy; ⟦teh⟧ end")


def test_only_line_ends_count_as_lines():
    assert_flags("spelling", "one\u2028two\x0cthree\n⟦teh⟧ end")


def test_the_word_list_silences_a_word_in_any_case():
    assert findings_of("spelling", "Dashbaord is our dashbaord.", settings='vocabulary = ["dashbaord"]') == []


def test_only_a_sure_slip_is_an_error_with_a_safe_fix():
    sure, unsure = findings_of("spelling.slip", "We recieve a lsit of jobs.")
    assert (sure.severity, sure.fixes[0].safe) == ("error", True)
    assert (unsure.severity, unsure.fixes[0].safe) == ("warning", False)


@pytest.mark.parametrize(
    ("marked", "right"),
    [
        ("It needs ⟦Pytorch⟧ to run.", "PyTorch"),
        ("It is ⟦Github⟧'s own parser.", "GitHub"),
        ("It runs on ⟦linux⟧ and others.", "Linux"),
        ("It needs ⟦python⟧ 3.11 or later. Run `python`.", "Python"),
        ("It checks all ⟦URLS⟧ for you.", "URLs"),
    ],
)
def test_names_keep_their_case(marked, right):
    (finding,) = assert_flags("spelling.name_case", marked)
    assert finding.fixes[0].text == right


@pytest.mark.parametrize(
    "text",
    [
        "Close all the windows first.",
        "Then install numpy as well: `pip install numpy`.",
        "SEE THE GITHUB PAGE",
    ],
)
def test_commands_and_everyday_words_may_be_in_lower_case(text):
    assert findings_of("spelling.name_case", text) == []


def test_the_word_list_teaches_names():
    settings = 'vocabulary = ["QuillMark"]'
    assert_flags("spelling", "Start ⟦Quillmark⟧, then stop ⟦QuillMrak⟧.", settings=settings)


@pytest.mark.parametrize(
    "text",
    [
        "# Anleitung\n\nDas Programm liest die Datei und und schreibt das Ergebnis in den Ordner .",
        "# 安装\n\n这个工具可以读取 teh 文件，并且把结果写入目录。请先安装 Python 和依赖。",
        "# Guide\n\nLe programme lit le fichier et écrit le résultat dans le dossier.",
        "# Установка\n\nПрограмма читает файл и пишет результат в папку.",
        "# 使い方\n\nこのツールはファイルを読み込み、結果を書き出します。",
    ],
)
def test_a_language_with_no_dictionary_gets_one_notice_and_the_other_jobs_run(text, monkeypatch):
    monkeypatch.setattr("rules.languages.dictionaries.installed", dict)
    found = run_all(context_for(text + "\n\n#### `x`\n"))
    assert [(f.rule, f.severity) for f in found][:1] == [("spelling.language", "notice")]
    assert [f.rule for f in found[1:]] == ["structure.heading_jump"]


def test_a_foreign_passage_in_an_english_document_is_skipped():
    assert_flags(
        "spelling",
        "The message is shown in the language of the user, and it works ⟦accross⟧ all of the pages.\n\n"
        "> Die Adresse ist nicht korrekt.\n\nThat is all that there is to it, as you can see.",
    )


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Galley",
        "- kubectl\n- systemd\n- nginx\n- ffmpeg",
        "The café is open.",
        "MIT License (MIT)",
        "- José Ramírez\n- Zoë Müller",
    ],
)
def test_little_prose_is_not_taken_for_another_language(text):
    assert findings_of("spelling.language", text) == []


@pytest.mark.parametrize(
    "section",
    [
        "## En français\n\n- environnement virtuel\n- exemple complet",
        "## French\n\n### Setup\n\n- environnement virtuel\n- exemple complet",
        "## Configuración de ejemplo\n\n- directorio local\n- documento completo",
    ],
)
def test_short_lines_take_the_language_of_their_section(section):
    english = "This is the guide to the tool, and it tells you how to use it. " * 9
    assert_flags("spelling", f"{english}\n\n{section}\n\n## Next\n\n- ⟦seperate⟧ files\n")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "![How we ⟦recieve⟧\n*all* jobs](recieve.png)"),
        ("a.md", '<img src="seperate.png" alt="⟦seperate⟧">'),
        ("a.rst", ".. image:: a.png\n   :alt: How we ⟦recieve⟧ jobs"),
        (
            "a.md",
            '---\nsubtitle: "How to ⟦Recieve⟧"\nslug: recieve\nsummary: >\n  Use it\n  ⟦accross⟧ us.\n---',
        ),
    ],
)
def test_alt_text_and_front_matter_are_spelled_too(name, text):
    found = assert_flags("spelling", text, name)
    assert not any(finding.fixes[0].safe for finding in found)


@pytest.mark.parametrize(
    "text",
    [
        "The address starts with http:// or https:// here.",
        "It could not read the file at &lt;uri&gt; in time.",
        "See the unicode directive for more.",
        "The class is the (C)ontroller, and you may [q]uit.",
    ],
)
def test_parts_of_syntax_and_of_words_are_left_alone(text):
    assert findings_of("spelling", text) == []


@pytest.mark.parametrize("right", ["reversible", "collapsible", "deductible", "accessibility", "dependable"])
def test_able_and_ible_are_not_mixed_up(right):
    wrong = right.replace("ib", "ab") if "ib" in right else right.replace("ab", "ib")
    [finding] = assert_flags(
        "spelling.slip", f"It is ⟦{wrong}⟧, and it is {right}, cacheable and extendable."
    )
    assert finding.fixes[0].text == right


def test_a_flood_of_unknown_words_ends_the_guessing_with_a_notice(monkeypatch):
    monkeypatch.setattr("rules.checks.builtin.spelling.typos._MAX_UNKNOWN", 1)
    marked = "The ⟦documnet⟧ is in the ⟦direcotry⟧ of the projetc, ⟦accross⟧ the hall."
    assert "over 1 different unknown words" in assert_flags("spelling.slip", marked)[1].message
