def test_a_shared_card_never_holds_what_is_one_persons_own(team, review):
    other, thread = team.reader, review.comment("cache", "Which cache?")
    team.owner.post("/projects/docs/members", email=other.email, role="reviewer")
    assert "Which cache?" in other.page(review.url)

    team.reviewer.post(f"{review}/threads/{thread['id']}/comments", body="Still a secret", pending=True)
    for _ in range(2):
        assert "Still a secret" in team.reviewer.page(review.url)
        assert "Still a secret" not in other.page(review.url)

    other.press(f"{review.url}comments/{thread['comments'][0]['id']}/react", emoji="heart")
    assert 'from Reader" aria-pressed="true"' in other.page(review.url)
    assert 'from Reader" aria-pressed="false"' in team.reviewer.page(review.url)

    other.press("/profile/save", name="Renamed")
    assert "from Renamed" in team.reviewer.page(review.url)


def test_a_remembered_card_follows_its_words(team, review):
    def span():
        return 'data-start="{start}" data-end="{end}">'.format_map(review.span("cache"))

    review.comment("cache")
    assert (before := span()) in team.reader.page(review.url)
    review.revise(f"A new first line.\n\n{review.text()}")
    assert before != span()
    assert span() in team.reader.page(review.url)
