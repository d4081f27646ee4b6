"""Sheets as designers keep them: nothing is misread, and nothing is passed over in silence."""

import odfdo
import openpyxl
import pytest
import xlsxwriter

import sim
from sim.sheets.own import own_sheet
from sim.variants.rules import fingerprint
from tests.helpers import FIXTURES, arm, game_file

pytestmark = pytest.mark.usefixtures("blank_images")

DECK = "switch,12\nshift,14\nspin,14\nsync,8\nsuspend,8\nstage,16\n"
ROWS = [["name", "copies"], *([name, int(count)] for name, count in (line.split(",") for line in DECK.split()))]
DOOMS = own_sheet(arm("agents").game.rules, "dooms").read_text("utf-8")


def deck(file, *more):
    return sum(arm("agents", rules=[f"sheets.cards={file}", *more]).rules.copies)


def written(folder, text, name="cards.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return name


def cards(folder, column, text):
    """The rows that a game of one column besides the name reads from this text."""
    top = "import enum\nGood = enum.IntEnum('Good', 'W S WOOL', start=0)\n"
    top += f"class Card(Row):\n    name: str = column('Name')\n    {column}\n"
    top += "class Rules(Rules):\n    cards: tuple[Card, ...] = sheet('cards.csv', 'Cards', most=9)"
    written(folder, text)
    return [getattr(row, column.split(":")[0]) for row in arm(game_file(folder, top=top)).rules.cards]


@pytest.mark.parametrize("title", ["Amount", "Num", "No.", "#"])
def test_a_count_under_another_title_is_named_and_can_be_mapped(folder, cli, title):
    file = written(folder, f"name,{title}\n{DECK}")
    done = cli("run", "agents", "--set", f"sheets.cards={file}", "--games", 5, "--players", "2-3", "--no-report")
    assert done.out.count(f"'{title}' was not read") == 1
    assert "each row is one card" in done.out
    assert "6 rows, 6 cards in all" in done.out
    assert f"'{title}' was not read" in cli("rules", "agents", "--set", f"sheets.cards={file}").err
    variant = f'game = "agents"\n[sheets.cards]\nfile = "cards.csv"\ncolumns = {{ "{title}" = "copies" }}'
    result = sim.run(written(folder, variant, "v.toml"), games=5)
    assert (result.warnings, result.notes) == ([], ["The cards sheet is cards.csv: 6 rows, 72 cards in all."])


def test_an_unread_column_and_a_skipped_row_are_on_the_page_unless_declared_as_notes(folder):
    file = written(folder, "name,copies,target_flees\n" + DECK.replace("12", "12,yes") + "Total,72\n")
    page = sim.run("agents", set={"sheets.cards": file}, games=5).save("out").read_text("utf-8")
    assert page.count("target_flees") == 1
    assert "repeated header: row 8" in page
    quiet = sim.run("agents", set={"sheets.cards": file, "sheets.cards.columns.target_flees": ""}, games=5)
    assert "target_flees" not in quiet.warnings[0]


@pytest.mark.parametrize("header", ["name,Deck\n,copies\n", "Card,\nname,copies\n", "name,\n,Qty\n"])
def test_a_header_may_take_two_rows(folder, header):
    assert deck(written(folder, header + DECK)) == 72


@pytest.mark.parametrize("ending", ["suspend,8", 'suspend,8,5" wide'])
def test_a_stray_quote_is_an_error_at_its_row(folder, ending):
    text = "name,copies,notes\n" + DECK.replace("shift,14", 'shift,14,"big').replace("suspend,8", ending)
    with pytest.raises(sim.InputError, match=r"cards\.csv, row 3: a quote opens here"):
        deck(written(folder, text))


def test_an_open_quote_that_loses_no_row_is_harmless(folder):
    assert deck(written(folder, "name,copies,notes\n" + DECK.replace("16", '16,"last'))) == 72


def xlsx(folder, change=lambda tab: None, hidden=None):
    with xlsxwriter.Workbook(folder / "book.xlsx") as book:
        for title, rows in (("Now", ROWS), ("cards", hidden)) if hidden else (("Now", ROWS),):
            tab = book.add_worksheet(title)
            for line, row in enumerate(rows):
                tab.write_row(line, 0, row)
        change(tab)
    return "book.xlsx"


def test_a_hidden_tab_is_read_only_by_name(folder):
    file = xlsx(folder, lambda tab: tab.hide(), hidden=[*ROWS[:-1], ["stage", 1]])
    assert (deck(file), deck(f"{file}#cards")) == (72, 57)


@pytest.mark.parametrize(
    ("change", "count"),
    [
        (lambda tab: tab.write(1, 1, 0.07 * 100), 67),
        (lambda tab: tab.merge_range(1, 1, 2, 1, 10), 66),
        (lambda tab: tab.write(1, 0, "switch\r\n"), 72),
        (lambda tab: tab.write_formula(1, 1, "=5+6", None, 11), 71),
    ],
    ids=["nearly whole", "merged", "carriage return", "formula"],
)
def test_a_cell_is_read_as_it_is_shown(folder, change, count):
    assert deck(xlsx(folder, change)) == count


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tab: tab.write_formula(1, 1, "=5+6"), "column 'copies': the formula's result was not saved"),
        (lambda tab: tab.write_formula(1, 0, "=Z9", None, "#REF!"), "column 'name': the cell shows the error #REF!"),
    ],
)
def test_a_cell_without_a_true_value_is_an_error(folder, change, message):
    with pytest.raises(sim.InputError, match=f"row 2, {message}"):
        deck(xlsx(folder, change))


def test_an_ods_workbook_with_merged_cells_and_a_hidden_tab(folder):
    book = odfdo.Document("spreadsheet")
    book.body.clear()
    for title in ("cards", "Now"):
        tab = odfdo.Table(title)
        tab.set_values(ROWS)
        book.body.append(tab)
    book.body.tables[1].set_span("B2:B3")
    book.set_table_displayed(0, False)
    book.save(folder / "book.ods")
    assert (deck("book.ods"), deck("book.ods#cards")) == (70, 72)


def renamed_dooms(names):
    header, *rows = DOOMS.splitlines()
    return "\n".join([header, *(f"{names} {number},{row.split(',', 1)[1]}" for number, row in enumerate(rows))])


@pytest.mark.parametrize(
    ("name", "encoding"), [("Война и мир", "cp1251"), ("戦争と平和のカード", "cp932"), ("Café", "cp1252")]
)
def test_other_scripts_are_recognised(folder, name, encoding):
    file = written(folder, renamed_dooms(name), encoding=encoding)
    played = arm("agents", rules=[f"sheets.dooms={file}"])
    assert played.rules.dooms[0].name == f"{name} 0"
    assert "read as" in played.sheets_read[0]


def test_one_foreign_word_is_too_few_to_tell_its_encoding_by_so_the_guess_is_told(folder, caplog):
    file = written(folder, DOOMS.replace("war none dead enmity", "Война"), encoding="cp1251")
    arm("agents", rules=[f"sheets.dooms={file}"])
    assert "a variant can name another `encoding`" in caplog.text
    assert arm("agents", rules=[f"sheets.dooms={file}", "sheets.dooms.encoding=cp1251"]).rules.dooms[0].name == "Война"


@pytest.mark.parametrize("name", ["Über", "Größe", "Señor", "£5", "Don’t", "ÄÖÜ", "½", "créée"])
def test_a_short_windows_1252_file_reads_as_it_always_has(folder, name):
    file = written(folder, f"name,copies,worth,effect,rare\n{name},1,1,,\n", encoding="cp1252")
    assert arm(FIXTURES / "market.py", rules=[f"sheets.cards={file}"]).rules.cards[0].name == name


def test_a_variant_can_name_the_encoding(folder):
    settings = [f"sheets.dooms={written(folder, renamed_dooms('Żółć'), encoding='cp1250')}"]
    assert arm("agents", rules=[*settings, "sheets.dooms.encoding=cp1250"]).rules.dooms[0].name == "Żółć 0"
    with pytest.raises(sim.InputError, match="unknown encoding 'polish'"):
        arm("agents", rules=[*settings, "sheets.dooms.encoding=polish"])


@pytest.mark.parametrize("row", ["Dr. Who", '"Dr. Who"', "dr._who"])
def test_a_key_reaches_a_row_with_a_dot_in_its_name(folder, row):
    file = written(folder, DOOMS.replace("war none dead enmity", "Dr. Who"))
    assert arm("agents", rules=[f"sheets.dooms={file}", f"dooms.{row}.bond=love"]).rules.dooms[0].bond.name == "LOVE"


def test_a_sheets_key_is_applied_or_refused(folder):
    file = written(folder, "name,copies\n" + DECK.replace("16", "2"))
    assert sum(arm("agents", rules=[f"Sheets.Cards={file}"]).rules.copies) == 58
    for key, message in (("sheets", "write sheets.cards=FILE"), ("sheets.cards.tab", "a file, an encoding and")):
        with pytest.raises(sim.InputError, match=message):
            sim.compare("agents", tries=[f"{key}={file}"], games=5)


@pytest.mark.parametrize(
    ("column", "text", "values"),
    [
        ("copies: int = column('', 0, 9, blank=1)", "Qty,Name\n,a\n4,b\n-,c", [1, 4, 0]),
        ("toll: int = column('', 0, 9, blank=0, symbols={'*': 9})", "Name,Toll\na,2\nb,-\nc,*", [2, 0, 9]),
        ("toll: int = column('', -1, 9, symbols={'-': -1})", "Name,Toll\na,-", [-1]),
        (
            "cost: tuple[Good, ...] = column('', symbols={'♣': 'wool'})",
            "Name,Cost\na,WWS\nb,2W/S\nc,{S}{S}\nd,-\ne,2 wool + S\nf,♣♣",
            [(0, 0, 1), (0, 0, 1), (1, 1), (), (2, 2, 1), (2, 2)],
        ),
        (
            "text: str = column('')",
            'Name,Text\na,"' + "Draw, then\ndiscard. " * 40 + '"',
            [("Draw, then discard. " * 40).strip()],
        ),
        ("gain: float = column('')", "Name,Gain\na,1.333\nb,0.75", [1.333, 0.75]),
    ],
    ids=["blank count", "dash and star", "declared dash", "costs", "long text", "three decimals"],
)
def test_cells_as_designers_write_them(folder, column, text, values):
    assert cards(folder, column, text) == values


@pytest.mark.parametrize(
    ("column", "text", "message"),
    [
        ("gain: float = column('')", "Name;Gain\na;1.333\nb;0,75", "could mean 1.333 or 1333"),
        ("toll: int = column('')", "Name,Toll\na,*", r'symbols=\{"\*": 0\}'),
        ("cost: tuple[Good, ...] = column('')", "Name,Cost\na,WXQ", "unknown choice 'WXQ'"),
    ],
)
def test_what_could_mean_several_things_is_still_refused(folder, column, text, message):
    with pytest.raises(sim.InputError, match=message):
        cards(folder, column, text)


@pytest.mark.parametrize("game", ["heist", "agents", "telltale", "blalil", "millrace"])
def test_init_writes_a_workbook_that_gives_the_games_own_rules(folder, cli, game):
    assert cli("init", game, "mine", "--xlsx").status == 0
    played = arm(f"mine/{game}.toml")
    assert (fingerprint(played.rules), played.sheets_unread) == (fingerprint(arm(game).rules), ())


def test_the_workbook_offers_the_choices_and_keeps_text_as_text(folder, cli):
    file = written(folder, DOOMS.replace("war none dead enmity", "=1+1"))
    cli("init", "agents", "mine", "--xlsx", "--set", f"sheets.dooms={file}")
    book = openpyxl.load_workbook("mine/agents.xlsx")
    assert (book["dooms"]["A2"].value, book["dooms"]["A2"].data_type) == ("=1+1", "s")
    rule = next(each for each in book["dooms"].data_validations.dataValidation if "B5" in each.sqref)
    title, cells = rule.formula1.split("!")
    assert [cell.value for cell in book[title.strip("'")][cells.replace("$", "")][0]] == ["war", "treaty"]
