"""A sheet reads the same however it was saved, and what is wrong with it is named by file, row and column."""

import datetime
import zipfile

import openpyxl
import pytest

import sim
from sim.sheets.own import load_sheet
from sim.sheets.reader import SheetFile
from sim.sheets.writer import changed_copy
from sim.variants.rules import cells_of
from tests.helpers import FIXTURES, arm, game_file

MARKET = FIXTURES / "market.py"
CLEAN = (FIXTURES / "market.csv").read_text("utf-8")
ROWS = [
    ["name", "copies", "worth", "effect", "rare"],
    ["Café", 2, 1.5, "none", False],
    ["Mill", 1, 2, "Double up", True],
]
ROWS += [["Barn", 3, -0.25, None, None]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def read(path):
    return cells_of(arm(MARKET, rules={"sheets.cards": str(path)}).rules)


def saved(folder, content, name="cards.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def workbook(folder, **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


FORMS = {
    "semicolons and decimal commas": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "letter case and spaces": CLEAN.upper().replace(",", " ,\u00a0").replace("DOUBLE_UP", "Double  Up"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "title and blank rows": "My cards, version 3\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
    "notes": "".join(f'{note},{line},"a, b\nc"\n' for note, line in zip(["Notes", "x", "", "y"], CLEAN.splitlines())),
    "a total row with a stale sum": CLEAN + "Total,6,9,,\n",
    "a total row": CLEAN + "Total:,6,3.25,,\n",
    "Qty": CLEAN.replace("copies", "Qty"),
    "quoted decimal comma": CLEAN.replace("1.5", '"1,5"').replace("2,double", "2.0,double").replace("-", "−"),
    "a row for each copy": "name,worth,effect,rare\n"
    + "Café,1.5,,\n" * 2
    + "Mill,2,double_up,x\n"
    + "Barn,-.25,,\n" * 3,
}


@pytest.mark.parametrize("form", FORMS)
def test_a_sheet_reads_the_same_in_every_form(folder, form):
    clean = read(FIXTURES / "market.csv")
    assert (clean["cards.café.worth"], clean["cards.mill.effect"], clean["cards.barn.copies"]) == (1.5, "double_up", 3)
    assert read(saved(folder, FORMS[form])) == clean


def test_a_changed_copy_brings_its_totals_up_to_date(folder):
    rules = arm(MARKET).rules
    sheet = load_sheet(type(rules), "cards", SheetFile(saved(folder, CLEAN + "Total,6,3.25,,\n")))
    changed = arm(MARKET, rules={"cards.mill.copies": 4}).rules.cards
    assert changed_copy(sheet, changed).endswith("Total,9,3.25,,\n")


def test_a_row_of_totals_is_skipped_whichever_column_has_the_names(folder):
    cards = "copies,worth,name,effect,rare\n2,1,Hut,,\n1,2,Mill,,\n"
    assert read(saved(folder, cards + "3,3,Total,,\n")) == read(saved(folder, cards, "plain.csv"))


def test_a_card_may_be_called_total(folder):
    assert read(saved(folder, CLEAN + "Total,1,2,,\n"))["cards.total.worth"] == 2


def test_a_workbook_reads_the_same(folder):
    clean = read(FIXTURES / "market.csv")
    assert read(workbook(folder, Notes=[["hello"]], Deck=[["Title"], [], *ROWS])) == clean
    assert read(workbook(folder, Old=ROWS[:2], Cards=ROWS)) == clean
    two = workbook(folder, Old=ROWS[:2], New=ROWS)
    assert read(f"{two}#new") == clean
    with pytest.raises(sim.InputError, match="has the same columns; choose one"):
        read(two)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.5", "", "row 2, column 'worth': the cell is blank"),
        ("double_up", "duble_up", "row 3, column 'effect': unknown choice 'duble_up'; did you mean 'double_up'"),
        ("1.5", "03-Jan", "row 2, column 'worth': '03-Jan' is a date"),
        ("1.5", "1-3", "row 2, column 'worth': '1-3' is not a number"),
        ("1.5", "11", "row 2, column 'worth': 11 is out of range; it takes -10 to 10"),
        ("Mill,1", "Mill,1.5", "row 3, column 'copies': 1.5 is not a whole number"),
        ("Mill,1", "Mill,1.000", "row 3, column 'copies': '1.000' could mean 1 or 1000"),
        ("yes", "maybe", "row 3, column 'rare': 'maybe' is not yes or no"),
        ("Barn", "MILL", r"row 4, column 'name': 'mill' already has a row \(row 3\)"),
        ("1.5", "1,5", "row 2: this row has more cells than the header"),
        ("effect", "efect", "row 1: the column 'effect' is missing; is 'efect' meant"),
        ("rare", "Qty", "row 1, column 'copies': two columns have this meaning"),
    ],
)
def test_what_is_wrong_is_named_by_file_row_and_column(folder, old, new, message):
    with pytest.raises(sim.InputError, match=rf"cards\.csv, {message}"):
        read(saved(folder, CLEAN.replace(old, new)))


@pytest.mark.parametrize(
    ("cell", "message"), [(datetime.date(2026, 1, 3), "is a date"), ("=1+1", "result was not saved")]
)
def test_a_workbooks_dates_and_bare_formulas_are_named(folder, cell, message):
    with pytest.raises(sim.InputError, match=f"tab 'Deck', row 3, column 'worth': .*{message}"):
        read(workbook(folder, Deck=[*ROWS[:2], ["Mill", 1, cell]]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x" * 2_000_001, "larger than the limit of 2 MB"),
        ("a\n" * 20_000, "at most 10,000 lines"),
        (CLEAN + "".join(f"c{n},1,1,,\n" for n in range(40)), "at most 40 rows"),
        ("", "no header was found"),
        (CLEAN.splitlines()[0], "no rows under the header"),
        (b"\x89PNG\0\0\0", "not a text file"),
        (b"PK\x03\x04 broken", "not a readable .xlsx"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_sheet_or_too_large_is_refused(folder, content, message):
    with pytest.raises(sim.InputError, match=message):
        read(saved(folder, content))


def test_a_workbook_that_unpacks_to_a_huge_size_is_refused(folder):
    with zipfile.ZipFile(folder / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", " " * 11_000_000)
    with pytest.raises(sim.InputError, match="unpacks to more than"):
        read(folder / "big.xlsx")


def test_set_and_vary_reach_a_single_cell():
    assert arm(MARKET, rules=["cards.Mill.worth=0.5"]).changes == {"cards.mill.worth": 0.5}
    swept = sim.sweep(MARKET, {"cards.mill.worth": [-5, 5, 50]}, games=2000)
    assert [each.metrics["win.by.card.Mill"].value > 0.5 for each in swept.arms] == [False, True]
    assert "out of range" in swept.skipped["cards.mill.worth=50"]
    with pytest.raises(sim.InputError, match="unknown row of cards 'mil'; did you mean 'mill'"):
        arm(MARKET, rules=["cards.mil.worth=1"])


def test_set_can_blank_a_cell():
    assert arm(FIXTURES / "market.py", rules=['cards.mill.effect=""']).changes == {"cards.mill.effect": "none"}
    with pytest.raises(sim.InputError, match="column 'worth'"):
        arm(FIXTURES / "market.py", rules=['cards.mill.worth=""'])


def test_an_optional_column_tells_a_blank_from_zero(folder):
    top = '    cards: tuple[Card, ...] = sheet("cards.csv", "The cards", most=5)'
    card = (
        'class Card(Row):\n    name: str = column("Name")\n    cost: int | None = column("Coins", 0, 9, blank=None)\n'
    )
    game = game_file(folder, top=top)
    game.write_text(game.read_text().replace("class Rules", f"{card}class Rules"))
    saved(folder, "name,cost\nMill,3\nGift,0\nRelic,\n")
    assert [each.cost for each in arm(game).rules.cards] == [3, 0, None]
    with pytest.raises(sim.InputError, match="cost"):
        arm(game, rules={"cards.relic.cost": 10})
