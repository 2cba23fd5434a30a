import asyncio
import threading

from own_loop import run_in_own_loop

from pages.shell import turns
from pages.shell.turns import Turns


def test_pages_that_can_wait_go_in_order_once_no_script_is_running(monkeypatch):
    monkeypatch.setattr(turns, "has_quick_work", lambda: False)
    monkeypatch.setattr(turns, "_LAYOUT_SECONDS", 600)
    monkeypatch.setattr(turns, "_LONGEST_GAP_SECONDS", 600)

    async def scene():
        dealer, given = Turns(), asyncio.Queue()
        first, second = (lambda: given.put_nowait("first")), (lambda: given.put_nowait("second"))
        assert dealer.is_free()
        with dealer.running_script():
            assert not dealer.is_free()
            for each in (first, second, first):
                dealer.ask(each)
            await asyncio.sleep(0.05)
            assert given.empty()
        assert [await given.get(), await given.get()] == ["first", "second"]
        assert dealer.is_free()

    run_in_own_loop(scene())


def test_no_load_stops_the_turns(monkeypatch):
    monkeypatch.setattr(turns, "has_quick_work", lambda: True)

    async def scene():
        Turns().ask((given := asyncio.Event()).set)
        return await asyncio.wait_for(given.wait(), 60)

    assert run_in_own_loop(scene())


def test_no_turn_is_forced_into_a_queue_of_scripts(monkeypatch):
    monkeypatch.setattr(turns, "_LAYOUT_SECONDS", 600)
    monkeypatch.setattr(turns, "_QUEUED_GAP_SECONDS", 600)
    monkeypatch.setattr(turns, "_LONGEST_GAP_SECONDS", 0)

    async def scene():
        dealer, given = Turns(), asyncio.Event()

        def script():
            with dealer.running_script():
                pass

        with dealer.running_script(), dealer.running_script():
            threading.Thread(target=script).start()
            while not dealer._queued:
                await asyncio.sleep(0.001)
            dealer.ask(given.set)
            await asyncio.sleep(0.05)
            assert not given.is_set()
        return await asyncio.wait_for(given.wait(), 60)

    assert run_in_own_loop(scene())


def test_a_third_script_waits_for_one_that_works_but_not_for_ever(monkeypatch):
    dealer, has_run = Turns(), threading.Event()

    def script():
        with dealer.running_script():
            has_run.set()

    with dealer.running_script(), dealer.running_script():
        threading.Thread(target=script).start()
        assert has_run.wait(60)
    has_run.clear()
    monkeypatch.setattr(turns, "_LAYOUT_SECONDS", 600)
    with dealer.running_script():
        with dealer.running_script():
            threading.Thread(target=script).start()
            assert not has_run.wait(0.05)
        assert has_run.wait(60)
