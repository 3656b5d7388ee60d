"""A suggestion on a site's page must not stop the site's build, or break its front matter."""

import re
import tomllib

import pytest
import yaml

from rules import RulesError, parse
from rules.edits import apply_edits, grow, plan


def suggested(flavour, marked, text):
    """Return the source after `text` is suggested for the ⟦marked⟧ words."""
    start, end, source = marked.index("⟦"), marked.index("⟧") - 1, re.sub("[⟦⟧]", "", marked)
    result = apply_edits(source, plan(parse(source, "a.md", flavour), start, end, text))
    assert not parse(result, "a.md", flavour).problems
    return result


@pytest.mark.parametrize(
    ("flavour", "marked", "text", "expected"),
    [
        ("mdx", "Set ⟦it⟧ now", "{name}", "Set \\{name} now"),
        ("mdx", "Set ⟦it⟧ now", "a { or <3", "Set a \\{ or &lt;3 now"),
        ("mdx", "Set ⟦it⟧ now", "List<T>", "Set List&lt;T> now"),
        ("mdx", "Set ⟦it⟧ now", "`{a}` <kbd>b</kbd> < c", "Set `{a}` <kbd>b</kbd> < c now"),
        ("mdx", "Set `⟦it⟧` now", "{a}<T>", "Set `{a}<T>` now"),
        ("mdx", '```js title="a"\n⟦b⟧\n```', "{c}", '```js title="a"\n{c}\n```'),
        ("mdx", "---\ntitle: A\n---\n# ⟦A⟧", "B", "---\ntitle: A\n---\n# B"),
        ("mdx", "Set ⟦{a}⟧ now", "{b}", "Set {b} now"),
        ("mdx", '<Card title="A ⟦b⟧" />', '"c" {d}', '<Card title="A &quot;c&quot; {d}" />'),
        ("mdx", "| A |\n| - |\n| ⟦b⟧ |", "c\nd", "| A |\n| - |\n| c<br />d |"),
        ("mdx", "<Card>\n    A ⟦b⟧\n</Card>", "c\n\nD", "<Card>\n    A c\n\n    D\n</Card>"),
        ("hugo", "Set ⟦it⟧ now", "{{< or {{%", "Set {&#123;&lt; or {&#123;% now"),
        ("hugo", "Set ⟦it⟧ now", "{{< param a >}}", "Set {{< param a >}} now"),
        ("hugo", "Set `⟦it⟧` now", "{{< a >}}", "Set `{{</* a */>}}` now"),
        ("hugo", '{{< card title="A ⟦b⟧" />}}', '"c"', '{{< card title="A \\"c\\"" />}}'),
        ("jekyll", "Set ⟦it⟧ now", "{{ a }} or {%", "Set &#123;{ a }} or &#123;% now"),
        ("jekyll", "Set ⟦it⟧ now", "{{ site.title }}", "Set {{ site.title }} now"),
        ("jekyll", "Set ⟦it⟧ now", "a | b or `c | d`", "Set a \\| b or `c | d` now"),
        ("jekyll", "Set ⟦it⟧ now", "{{ site.a | upcase }}", "Set {{ site.a | upcase }} now"),
        ("jekyll", "Set `⟦it⟧` now", "a | b", "Set `a | b` now"),
        ("jekyll", "| A |\n| - |\n| ⟦it⟧ |", "a | b", "| A |\n| - |\n| a \\| b |"),
        ("jekyll", "⟦It⟧", "| a | b |\n| - | - |", "| a | b |\n| - | - |"),
        ("jekyll", "Set `⟦it⟧` now", "{{ a }}", "Set `{% raw %}{{ a }}{% endraw %}` now"),
        ("jekyll", "{% raw %}`⟦it⟧`{% endraw %}", "{{ a }}", "{% raw %}`{{ a }}`{% endraw %}"),
    ],
)
def test_typed_signs_are_escaped_unless_they_are_meant_as_markup(flavour, marked, text, expected):
    assert suggested(flavour, marked, text) == expected


@pytest.mark.parametrize("text", ["a: b", 'it\'s "so"', "#1 a #b", "yes", "a\\b", "[a]", "3"])
@pytest.mark.parametrize(
    "matter",
    [
        "---\ntitle: ⟦A⟧\n---",
        '---\ntitle: "⟦A⟧"\n---',
        "---\r\ntitle: '⟦A⟧'\r\n---",
        "+++\ntitle = '⟦A⟧'\n+++",
    ],
)
def test_an_edited_title_is_still_that_string_to_the_site(matter, text):
    result = suggested("hugo", matter, text)
    load = tomllib.loads if matter.startswith("+") else yaml.safe_load
    assert load(result[3:-3]) == {"title": text}


def test_a_title_cannot_take_a_line_break():
    with pytest.raises(RulesError, match="one line"):
        suggested("github", "---\ntitle: A ⟦b⟧ c\n---", "d\ne")


@pytest.mark.parametrize(
    ("flavour", "source", "grown"),
    [
        ("github", "---\ntitle: a first\n---\nlast d", "---\ntitle: a first\n---\nlast"),
        ("mdx", "a first <B>last d</B> e", "first <B>last d</B>"),
        ("mdx", ":::note\nfirst\n:::\nlast d", ":::note\nfirst\n:::\nlast"),
        ("hugo", "first\n{{< a >}}\nlast\n{{< /a >}}\nd", "first\n{{< a >}}\nlast\n{{< /a >}}"),
        ("jekyll", "{% if a %}first{% endif %} last d", "{% if a %}first{% endif %} last"),
    ],
)
def test_a_selection_never_holds_one_tag_of_a_pair(flavour, source, grown):
    span = grow(parse(source, "a.md", flavour), source.index("first"), source.index("last") + 4)
    assert source[slice(*span)] == grown


@pytest.mark.parametrize(("old", "new"), [("From source", "Source"), ("Source", "From source")])
def test_a_tab_can_be_renamed_to_more_or_fewer_words(old, new):
    page = '<Tabs>\n<TabItem label="{}">\nText.\n</TabItem>\n</Tabs>'
    assert suggested("mdx", page.format(f"⟦{old}⟧"), new) == page.format(new)
