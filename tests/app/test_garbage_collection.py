import gc
import threading
import weakref

from turtlebox.app.garbage_collection import gc_on_this_thread


def test_cycles_are_freed_on_the_gui_thread_only(qtbot):
    class Knot:
        def __init__(self):
            self.itself = self

    freed_on, kept = [], []
    gc.enable()
    with gc_on_this_thread():
        weakref.finalize(Knot(), lambda: freed_on.append(threading.current_thread()))
        worker = threading.Thread(target=lambda: kept.extend([] for _ in range(5000)))
        worker.start()
        worker.join()
        qtbot.waitUntil(lambda: bool(freed_on))
    assert freed_on == [threading.main_thread()]
