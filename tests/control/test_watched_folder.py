"""Shop exports that are saved into the watched folder."""

import pytest

from tests.files.orders.files import DOUYIN, RECIPIENT, as_xlsx, douyin
from tests.support import buy
from turtlebox.control.watched_folder import WatchedFolder, WatchSettings
from turtlebox.ledger import todo

OTHER = {"子订单编号": "6917926768823640002"}


@pytest.fixture
def downloads(tmp_path):
    (place := tmp_path / "下载").mkdir()
    (place / "old.csv").write_bytes(douyin({"子订单编号": "6917926768823640001"}).encode())
    return place


@pytest.fixture
def watched(controller, downloads):
    controller.settings.update(WatchSettings, folder=str(downloads))
    yield WatchedFolder(controller)
    controller.settings.update(WatchSettings, folder="")


@pytest.fixture
def look(watched, qtbot):
    def look(times=3):
        for _ in range(times):
            watched.look()
            qtbot.waitUntil(lambda: not watched.work.busy, timeout=30_000)

    return look


def refs(controller):
    return [row.ref[-4:] for row in controller.ledger.rows()]


def test_clean_rows_queue_and_the_rest_wait_in_to_do(controller, downloads, watched, look):
    said = []
    watched.imported.connect(said.append)
    unclear = OTHER | {"商品规格": "默认", "买家留言": " ".join(RECIPIENT.values())}
    (downloads / "orders.csv").write_bytes(douyin({}, unclear).encode())
    look()
    assert refs(controller) == ["3751"]
    assert len(todo.open_questions(controller.ledger, todo.Kind.ROW)) == 1
    assert said == ["orders.csv · Queued 1 order. 1 row waits in To do."]
    stored = b"".join(path.read_bytes() for path in controller.folder.path.glob("ledger*"))
    assert not any(each.encode() in stored for each in RECIPIENT.values())


def test_a_file_that_is_saved_over_adds_its_new_rows(controller, downloads, look):
    (downloads / "orders.csv").write_bytes(douyin({}).encode())
    look()
    (downloads / "orders.csv").write_bytes(douyin({}, OTHER).encode())
    look()
    assert refs(controller) == ["3751", "0002"]


def test_a_large_export_is_stored_too(controller, downloads, look):
    rows = ({"子订单编号": f"69179267688236{at:05}"} for at in range(1, 301))
    (downloads / "orders.csv").write_bytes(douyin(*rows).encode())
    look()
    assert controller.ledger.last_number == 300


def test_older_files_and_other_files_are_left_alone(controller, downloads, watched, look):
    errors = []
    controller.error_reported.connect(errors.append)
    (downloads / "old.csv").rename(downloads / "renamed.csv")
    files = {
        "list.csv": "buyer,packs\nSam,10\n",
        "bill.csv": "date,what\n2026-01-01,tea\n",
        "supplier.csv": "订单号,商品名称,商品规格,商品数量\n77001,盲袋,100包,1\n",
        "broken.xlsx": "PK\3\4",
        "orders.txt": douyin({}),
        "~$orders.csv": douyin({}),
    }
    for name, text in files.items():
        (downloads / name).write_bytes(text.encode())
    look(len(files) + 2)
    assert refs(controller) == []
    assert errors == []
    assert len(list(downloads.iterdir())) == len(files) + 1


def test_a_download_is_read_once_it_has_its_name(controller, downloads, look):
    partial = downloads / "orders.xlsx.crdownload"
    partial.write_bytes(as_xlsx(S=[list(DOUYIN), list(DOUYIN.values())]))
    look()
    assert refs(controller) == []
    partial.rename(downloads / "orders.xlsx")
    look()
    assert refs(controller) == ["3751"]


def test_a_text_that_stops_in_a_row_is_not_read_until_it_is_whole(controller, downloads, look):
    whole = douyin({}, OTHER | {"售后状态": "退款成功"}).encode()
    (downloads / "orders.csv").write_bytes(whole[: whole.rindex(b",")])
    look(25)
    assert refs(controller) == []
    (downloads / "orders.csv").write_bytes(whole)
    look()
    assert refs(controller) == ["3751"]


def test_an_export_without_a_last_line_break_is_read_after_a_wait(controller, downloads, look):
    (downloads / "orders.csv").write_bytes(douyin({}).rstrip().encode())
    look()
    assert refs(controller) == []
    look(20)
    assert refs(controller) == ["3751"]


def test_an_order_typed_while_the_file_is_read_is_not_doubled(controller, downloads, watched, look):
    (downloads / "orders.csv").write_bytes(douyin({}).encode())
    look(1)

    def type_once_it_is_read():
        if not controller.ledger.last_number and watched.work.busy and looked:
            buy(controller, ref="3751")
        looked.append(True)

    looked = []
    watched.work.changed.connect(type_once_it_is_read)
    look()
    watched.work.changed.disconnect(type_once_it_is_read)
    assert controller.ledger.last_number == 1
    assert len(todo.open_questions(controller.ledger, todo.Kind.ROW)) == 1


def test_a_folder_that_goes_away_is_watched_again_when_it_is_back(controller, downloads, look):
    away = downloads.rename(downloads.with_name("away"))
    look()
    (away / "orders.csv").write_bytes(douyin({}).encode())
    away.rename(downloads)
    look()
    assert refs(controller) == ["3751"]
