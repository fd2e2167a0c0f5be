"""Makes the workbooks in this folder, by having LibreOffice calculate and save one from openpyxl.

Run it with Debian's /usr/bin/python3, python3-openpyxl, python3-uno and libreoffice-calc-nogui.
"""

import subprocess
import tempfile
import time
from datetime import datetime
from pathlib import Path

import openpyxl
import uno
from com.sun.star.beans import NamedValue, PropertyValue
from com.sun.star.connection import NoConnectException

HERE = Path(__file__).resolve().parent


def write_draft(path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Spring balance pass"])
    quests = book.create_sheet("Quests")
    quests.append(["All the quests"])
    quests.append(["id", "title", "opens", "gold", "daily", "size", None, "rewards.item"])
    quests.append([1, '="Lost "&"goat"', datetime(2024, 1, 31, 8), "=1.1*3000", True, 2, 3, "bell"])
    quests.append([None] * 7 + ["wool"])
    quests.append([2, "薬草\na_x_b & <co>", datetime(1999, 12, 31), "=D3*0", "=D3<0", 4, 5, "rope"])
    for cells in ("A1:H1", "F2:G2", "A3:A4", "B3:B4"):
        quests.merge_cells(cells)
    broken = book.create_sheet("Broken")
    broken.append(["id", "gold"])
    broken.append([1, "=1/0"])
    book.save(path)


def properties(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def connect(address):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(300):
        try:
            context = resolver.resolve(f"uno:{address}StarOffice.ComponentContext")
            return context.ServiceManager.createInstance("com.sun.star.frame.Desktop")
        except NoConnectException:
            time.sleep(0.1)
    raise SystemExit("LibreOffice did not start")


def save_copies(desktop, draft):
    book = desktop.loadComponentFromURL(draft.as_uri(), "_blank", 0, properties(Hidden=True))
    book.calculateAll()
    xlsx = "Calc MS Excel 2007 XML"
    secrets = (NamedValue("CryptoType", "Standard"), NamedValue("OOXPassword", "secret"))
    encryption = uno.Any("[]com.sun.star.beans.NamedValue", secrets)
    for name, options in {
        "game.xlsx": properties(FilterName=xlsx),
        "locked.xlsx": properties(FilterName=xlsx, EncryptionData=encryption),
        "old.xls": properties(FilterName="MS Excel 97"),
    }.items():
        book.storeToURL((HERE / name).as_uri(), options)
    book.close(True)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_draft(folder / "draft.xlsx")
        address = f"pipe,name={folder.name};urp;"
        profile = f"-env:UserInstallation={folder.as_uri()}/profile"
        with subprocess.Popen(["soffice", "--headless", profile, f"--accept={address}"]):
            desktop = connect(address)
            try:
                save_copies(desktop, folder / "draft.xlsx")
            finally:
                desktop.terminate()


if __name__ == "__main__":
    main()
