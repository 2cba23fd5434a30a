"""A proxy on this machine that holds every byte back for a while, each way."""

import asyncio
import contextlib
import threading


async def _carry(reader, writer, seconds):
    loop = asyncio.get_running_loop()
    with contextlib.suppress(OSError):
        while data := await reader.read(1 << 20):
            loop.call_later(seconds(), writer.write, data)
    loop.call_later(seconds() + 0.01, writer.close)


@contextlib.contextmanager
def slow_line(port):
    """Yields its origin, and a list whose one item is the round trip in seconds. That may only be raised."""
    loop, round_trip = asyncio.new_event_loop(), [0.0]

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        ways = (reader, far_writer), (far_reader, writer)
        await asyncio.gather(*(_carry(*way, lambda: round_trip[0] / 2) for way in ways))

    async def stop():
        proxy.close()
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        loop.call_later(0.05, loop.stop)

    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    proxy = asyncio.run_coroutine_threadsafe(asyncio.start_server(relay, "127.0.0.1", 0), loop).result()
    try:
        yield f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}", round_trip
    finally:
        asyncio.run_coroutine_threadsafe(stop(), loop)
        thread.join()
