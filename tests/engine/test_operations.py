from reviewapp.engine import operations
from rules.diff import page_diff


def test_stored_pages_have_the_same_diff_as_the_parsed_documents():
    old, new = (
        operations.Source(text, "a.md", "github", 50)
        for text in ("# Title\n\n```sh\nrun it\n```\n", "# Title\r\n\r\n```python\r\nrun it\r\n```\r\n")
    )
    stored = operations.page_diff(*((page.packed, page.html) for page in map(operations.render, (old, new))))
    assert stored == page_diff(old.parse(), new.parse())
    assert ("python" in stored.html, len(stored.notes)) == (True, 1)
