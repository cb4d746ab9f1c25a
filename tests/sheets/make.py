"""Has LibreOffice open, edit and save a translator's workbook, as libreoffice.xlsx.

Usage: make.py BUTAI. Needs libreoffice-calc-nogui and python3-uno; the tests need neither.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import uno  # type: ignore

GAME = """#[entry] #[scene] pushdown fn Main() {
    s!(who = "Ren", t!["The lamp is out."]);
    s!(t!["=Fog"]); s!(t!["Two lines"]); s!(t!["Half"]); s!(t!["Copied"]);
}"""


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(120):
        try:
            remote = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
            return remote.ServiceManager.createInstance("com.sun.star.frame.Desktop")
        except uno.getClass("com.sun.star.connection.NoConnectException"):
            time.sleep(0.5)
    sys.exit("LibreOffice did not start")


def edit(book):
    sheet = book.Sheets.getByName("ja")
    for name, typed in {"D3": "灯が消えた。", "D4": "=霧", "D6": "1/2"}.items():
        sheet.getCellRangeByName(name).FormulaLocal = typed
    sheet.getCellRangeByName("D5").String = "一行目\n二行目"
    sheet.getCellRangeByName("D7").NumberFormat = 0
    sheet.getCellRangeByName("D7").Formula = '=D3&"！"'
    cell = sheet.getCellRangeByName("D3")
    word = cell.createTextCursor()
    word.gotoStart(False)
    word.goRight(1, True)
    word.CharWeight = 150
    sheet.Annotations.insertNew(cell.CellAddress, "Check the reading.")
    book.Sheets.insertNewByName("Glossary", 1)
    book.Sheets.getByName("Glossary").getCellRangeByName("A1").String = "lamp"


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.kix").write_text(GAME)
        subprocess.run([sys.argv[1], "translate", folder / "main.kix", "--lang", "ja"], check=True)
        with subprocess.Popen(["soffice", "--headless", f"--accept=pipe,name={folder.name};urp;",
                               f"-env:UserInstallation={(folder / 'profile').as_uri()}"]):
            desktop = connect(folder.name)
            try:
                hidden = uno.createUnoStruct("com.sun.star.beans.PropertyValue")
                hidden.Name, hidden.Value = "Hidden", True
                book = desktop.loadComponentFromURL((folder / "lang/ja.xlsx").as_uri(), "_blank",
                                                    0, (hidden,))
                edit(book)
                book.store()
                book.close(True)
            finally:
                desktop.terminate()
        shutil.copy(folder / "lang/ja.xlsx", Path(__file__).with_name("libreoffice.xlsx"))


if __name__ == "__main__":
    main()
