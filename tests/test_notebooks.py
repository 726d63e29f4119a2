import asyncio
from pathlib import Path
from xml.etree import ElementTree

import nbformat
from conftest import GEAR
from nbclient import NotebookClient
from selectolax.lexbor import LexborHTMLParser

from shelftalk import to_frame

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"


def shown_by(name, folder):
    notebook = nbformat.read(NOTEBOOKS / name, 4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return [output.data for cell in notebook.cells for output in cell.get("outputs", ()) if "data" in output]


def test_the_tour_draws_cards_tables_and_the_graph(tmp_path):
    shown = shown_by("tour.ipynb", tmp_path)
    graph = ElementTree.fromstring(next(own["image/svg+xml"] for own in shown if "image/svg+xml" in own))

    assert "within budget" in shown[0]["text/html"] and any("superseded" in own.get("text/html", "") for own in shown)
    assert {"rewrite", "tools", "confirm"} <= set(graph.itertext())


def test_the_experiment_tells_its_two_prompts_apart(tmp_path):
    summary, replies, _ = shown_by("experiment.ipynb", tmp_path)

    assert "7 of 7 (100%)" in summary["text/html"] and "0 of 7 (0%)" in summary["text/html"]
    assert "50% off" not in replies["text/html"]


def test_a_catalogs_text_stays_text_in_a_card(shop):
    title = '<img src=x onerror="alert(1)"> Jug'
    turn = shop([{"title": title, "price": 5, "url": "javascript:alert(1)", "image": '"><script>'}]).say("a jug")
    page = LexborHTMLParser(turn._repr_html_())

    assert title in page.text() and page.css("img, a, script") == []
    assert to_frame(turn)[["title", "price"]].values.tolist() == [[title, 5]]


def test_send_works_inside_an_event_loop_and_asend_beside_it(shop):
    assistant = shop(GEAR).assistant

    async def both():
        return [assistant.send("gloves", "a"), *await asyncio.gather(assistant.asend("helmets", "b", limit=1))]

    assert [len(turn.products) for turn in asyncio.run(both())] == [2, 1]
