"""The API in a real Jupyter kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

import sim
from sim import Bot
from strategies.pig import BOTS

CELLS = [
    "import sim\nAT = 20\ndef choose(s, rules, me, moves, rng):\n    return moves[s.total >= AT]",
    "MINE = sim.Bot(name='mine', choose=choose)\nresult = sim.run('pig', bots=[MINE, 'random'], games='200k')",
    "result.plots()['seats']",
    "result.plots()",
    "AT = 0\nlazy = sim.run('pig', bots=[MINE, 'random'], games=100)\n"
    "[round(each.metrics['win.bot.mine'].value) for each in (result, lazy)]",
]


def test_progress_shows_plots_render_and_a_cells_bot_plays(folder):
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(text) for text in CELLS])
    shown = []

    class Client(NotebookClient):
        def process_message(self, message, *more):
            if message["msg_type"] == "update_display_data":
                shown.append(message["content"]["data"]["text/plain"])
            return super().process_message(message, *more)

    Client(book, timeout=300).execute()
    assert any("of 200,000 games" in text for text in shown)
    assert "image/png" in book.cells[2].outputs[-1]["data"]
    assert book.cells[3].outputs[-1]["data"]["text/html"].count("<img") > 3
    assert book.cells[4].outputs[-1]["data"]["text/plain"] == "[1, 0]"


def test_a_passed_bot_cannot_be_mistaken_for_another_of_its_name():
    with pytest.raises(sim.InputError, match="two different bots are called 'random'"):
        sim.run("pig", bots=[Bot(name="random", choose=BOTS[0].choose), "random"], games=9)
