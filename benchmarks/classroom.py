"""A class on one server: 30 users move sliders, while one more keeps asking for heavy work and abandoning it.

The users speak Streamlit's own protocol to a server that this starts on loopback, so the times are the server's alone.
`python -m benchmarks.classroom [SECONDS]`
"""

import asyncio
import json
import random
import sys
import time
from contextlib import suppress
from itertools import count, cycle

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.timing import show_limit
from tests.browser.driver import serving

STUDENTS = 30
LESSONS = [
    ("", "data=rings"),
    ("", "data=moons&beside=true"),
    ("", "data=touching&algorithm=dbsc"),
    ("compare", "data=spirals"),
    ("", "data=nine&algorithm=kmeans"),
    ("households", ""),
]
HEAVY = [
    ("", "shape.size=1000000"),
    ("", "shape.size=100000&pane=map&map=stability"),
    ("", "shape.size=1000000&algorithm=dbsc"),
    ("", "shape.size=20000&algorithm=hdbscan"),
    ("", "shape.size=8500&algorithm=agglomerative&set.agglomerative.linkage=average"),
    ("compare", "shape.size=300000&panel.b=fusion"),
    ("", "shape.size=100000&algorithm=birch"),
]


class User:
    """One browser tab, without the browser."""

    def __init__(self, socket, page, query):
        self.socket, self.page, self.query = socket, page, query
        self.sliders, self.tables, self.faults = {}, set(), []

    async def ask(self, slider=None, value=None) -> float:
        """Runs the page, perhaps with one slider moved, and gives the seconds until it has all arrived."""
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        if slider:
            request.rerun_script.widget_states.widgets.add(id=slider.id).double_array_value.data.append(value)
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv())
            self._read(reply.delta.new_element)
            if reply.HasField("script_finished") and reply.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return time.perf_counter() - start

    def _read(self, element) -> None:
        if element.HasField("exception"):
            self.faults.append(element.exception.message)
        elif element.HasField("slider") and element.slider.label in ("fog", "jac", "alpha", "k"):
            self.sliders[element.slider.label] = element.slider
        elif element.HasField("bidi_component") and "uirevision" in element.bidi_component.json:
            # A scatterplot's revision is a digest of the table that it shows.
            self.tables.add(json.loads(json.loads(element.bidi_component.json)["figure"])["layout"]["uirevision"])


def joining(url):
    return connect(url.replace("http", "ws") + "/_stcore/stream", subprotocols=["streamlit"], max_size=None, proxy=None)


async def study(url, number, until, waits):
    rng, (page, query) = random.Random(number), LESSONS[number % len(LESSONS)]
    await asyncio.sleep(rng.uniform(0, 10))
    async with joining(url) as socket:
        user = User(socket, page, f"{query}&shape.seed={number}")
        await user.ask()
        while time.monotonic() < until:
            await asyncio.sleep(rng.uniform(2, 5))
            slider = rng.choice(list(user.sliders.values()))
            steps = rng.randint(1, round((slider.max - slider.min) / slider.step * 0.5))
            waits.append(await user.ask(slider, round(slider.min + steps * slider.step, 4)))
    return user


async def overwork(url, until):
    """Heavy work on data that is new each time, left after 15 seconds at most."""
    for seed, (page, query) in zip(count(100), cycle(HEAVY)):
        if time.monotonic() > until:
            return
        async with joining(url) as socket:
            with suppress(TimeoutError):
                await asyncio.wait_for(User(socket, page, f"{query}&shape.seed={seed}").ask(), 15)


async def rehearse(url):
    for page, query in LESSONS:
        async with joining(url) as socket:
            await User(socket, page, query).ask()


def resident_megabytes(server):
    """With the processes that it starts for long fits."""
    total = 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


async def hold_class(url, server, duration):
    await rehearse(url)
    until, waits, megabytes = time.monotonic() + duration, [], []
    work = asyncio.gather(*(study(url, number, until, waits) for number in range(STUDENTS)), overwork(url, until))
    while not work.done():
        megabytes.append(resident_megabytes(server))
        await asyncio.sleep(0.2)
    *students, _ = await work
    own_tables = [user.tables for user in students if user.page != "households"]
    mixed_up = sum(map(len, own_tables)) + len(own_tables) - 2 * len(set().union(*own_tables))
    print(f"{len(waits):,} slider moves, median {np.median(waits):.3f} s, slowest {max(waits):.1f} s")
    show_limit("95th percentile of the waits", float(np.percentile(waits, 95)), 1)
    show_limit("Errors shown", sum(len(user.faults) for user in students), 0, "")
    show_limit("Results that reached the wrong user", mixed_up, 0, "")
    for number, part in enumerate(np.array_split(megabytes, 3), 1):
        show_limit(f"Peak memory in third {number} of the class", part.max(), 2000, "MB")
    await abandon(url, server)


async def abandon(url, server):
    """Starts minutes of work, closes the tab, and times how long the server stays busy."""
    async with joining(url) as socket:
        with suppress(TimeoutError):
            query = "shape.size=1000000&algorithm=dbsc&pane=map&map=stability"
            await asyncio.wait_for(User(socket, "", query).ask(), 6)
    left = time.monotonic()
    while server.cpu_percent(0.25) > 10 and time.monotonic() < left + 60:
        pass
    show_limit("Abandoned work stops after", time.monotonic() - left, 3)


def main(duration: float = 300) -> None:
    with serving() as url:
        server = next(child for child in psutil.Process().children() if "streamlit" in child.cmdline())
        asyncio.run(hold_class(url, server, duration))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
