"""A roster of invented projects and people, in the layout of the ASF's public JSON."""

import json
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


def committee(id, name, host=None, reporting=2, **members):
    return {
        "id": id,
        "name": name,
        "charter": f"The mission of {name} is to build dams",
        "established": "2021-06",
        "homepage": f"http://{host or id}.apache.org/",
        "reporting": reporting,
        "roster": {id: {"name": name, "date": day} for id, (name, day) in members.items()},
    }


def write_roster(folder, **files):
    """Write the four files. An argument such as `people=` replaces one."""
    members = {"alee": ("Ann Lee", "2021-06-16"), "bchan": ("Bo Chan", "2023-05-02")}
    podling = {
        "name": "Apache Mink (Incubating)",
        "description": "Mink swims.",
        "started": "2023-03",
    }
    values = {
        "committees": [
            committee("otter", "Apache OtterDB", **members),
            committee("orchard", "Apache Orchard"),
            committee("beavers", "Apache Beavers", "dam", 0, cdiaz=("Cy Diaz", "2022-01-05")),
        ],
        "people": {id: {"name": id, "groups": ["otter"]} for id in ("alee", "bchan", "degan")},
        "podlings": {"mink": podling},
        "podlings-history": {"otter": {**podling, "started": "2019-02", "ended": "2021-06"}},
        **files,
    }
    folder.mkdir(exist_ok=True)
    for name, value in values.items():
        (folder / f"{name}.json").write_text(json.dumps(value), encoding="utf-8")
    return folder


@contextmanager
def served(folder):
    """Serve a folder on loopback. Yields its URL and the paths that were asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

        def log_error(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", asked
        finally:
            server.shutdown()
