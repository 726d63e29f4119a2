import json

import pytest
from conftest import shelftalk, write_csv

from shelftalk.evals.find_item import Session, figures
from shelftalk.evals.relevance import ndcg


def test_the_score_is_the_published_formula():
    scores = figures([Session("buying", "a", 2, ["hi", "red", "wool"]), Session("buying", "b", None, ["hi"] * 10)])

    assert (scores["hit rate"], scores["MRR"], scores["turns"]) == (0.5, 0.25, 7)
    assert scores["score"] == pytest.approx(0.5 * 0.5 + 0.3 * 0.25 + 0.2 * (11 - 7) / 10)


def test_ndcg_passes_over_the_unrated_and_punishes_what_is_missing():
    ratings = {"a": 3, "b": 1, "c": 0}

    assert ndcg(["x", "a", "y", "b"], ratings) == 1
    assert 0 < ndcg(["c", "b", "a"], ratings) < ndcg(["a"], ratings) < 1


def test_find_the_item_is_seeded_and_runs_beside_its_baseline():
    runs = [json.loads(shelftalk("eval", "find", "--shoppers", 20, "--json").stdout) for _ in range(2)]

    assert runs[0] == runs[1]
    assert list(runs[0])[:2] == ["BM25, fixed questions", "shelftalk"]
    assert {name.strip() for name in runs[0]} >= {"buying", "browsing", "override", "boundary"}
    assert runs[0]["shelftalk"]["hit rate"] >= 0.9


def test_relevance_shows_what_a_part_is_worth(shop, tmp_path):
    names = ("Kettle Cover", "Brushed Steel Rapid Boil Kettle", "Pan", "Whisk")
    shop([{"id": n, "title": name, "price": 5} for n, name in enumerate(names)])
    rated = write_csv(tmp_path / "rated.csv", [{"query": "kettle", "docid": n, "rating": 3 * n} for n in (0, 1)])
    scores = json.loads(
        shelftalk("eval", "relevance", rated, "--store", tmp_path / "store", "--ablate", "--json").stdout
    )

    assert scores["shelftalk"]["NDCG@10"] == 1
    assert scores["BM25"]["NDCG@10"] == scores["without accessories"]["NDCG@10"] < 1


def test_judgements_without_their_columns_are_refused(tmp_path):
    done = shelftalk("eval", "relevance", write_csv(tmp_path / "rated.csv", [{"q": "kettle"}]))

    assert done.returncode == 1
    assert b"query, docid" in done.stderr
