from verifier import measure


def test_it_stops_corruptions_in_three_languages_and_passes_true_replies():
    figures = measure(range(1, 4))

    assert all(stopped >= 0.99 * tried > 200 for stopped, tried in map(figures.get, ("en", "es", "ja")))
    assert figures["true replies"][0] <= 0.05 * figures["true replies"][1]
