from verifier import measure

from shelftalk.text.figures import figures_in


def test_it_stops_corruptions_in_three_languages_and_passes_true_replies():
    figures = measure(range(1, 4))

    assert all(stopped >= 0.99 * tried > 200 for stopped, tried in map(figures.get, ("en", "es", "ja")))
    assert figures["true replies"][0] <= 0.05 * figures["true replies"][1]


def test_an_amount_after_a_currency_code_is_money_whatever_follows():
    (fee,) = figures_in("Delivery is SAR 99 in Riyadh.")

    assert fee.is_money and not fee.unit
