"""A server on loopback that answers as the publishers' sites are known to. See docs/fetching.md."""

import base64
import hashlib
import json
import os
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from import_samples import as_bytes

KEY = "5ec2e7-made-up-0123456789abcdef"
ACCESS_KEY = "made-up-access-key"
PAGE = "<!DOCTYPE html><html><title>Not found</title></html>"


class Asked(NamedTuple):
    path: str
    query: dict
    headers: dict
    moment: float


class Reply(NamedTuple):
    status: int
    body: bytes | str = b""
    headers: tuple = ()


def days_later(cache, days):
    """Make the cache that much older."""
    for path in cache.rglob("*"):
        then = path.stat().st_mtime - days * 24 * 3600
        os.utime(path, (then, then))


class Site(ThreadingHTTPServer):
    """`files` are by /host/path. `faults` lists, by path, what replaces the next replies."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults, self.requests, self.served = {}, {}, [], []
        self.senate_allows = 100
        self.validator = "ETag"
        self.sessions = []  # of Open States
        self.data_sets = []  # of LegiScan: each is (its entry in the list, its archive)

    def times(self, path):
        return [asked.moment for asked in self.requests if asked.path == path]

    def asked_of(self, host):
        return [asked for asked in self.requests if asked.path.startswith(f"/{host}/")]

    def forget(self):
        self.requests, self.served = [], []

    def answer(self, asked):
        host, _, rest = asked.path[1:].partition("/")
        if host == "api.legiscan.com":
            return Reply(200, json.dumps(self._legiscan(asked.query)))
        if host == "v3.openstates.org":
            return self._openstates(asked)
        if host == "www.senate.gov" and len(self.asked_of(host)) > self.senate_allows:
            return Reply(403, "<HTML><HEAD><TITLE>Access Denied</TITLE></HEAD></HTML>")
        if host == "github.com":
            return self._redirect(f"/assets.example/{rest}")
        if asked.path in self.files or host == "assets.example":
            return self._file(asked.path.replace("assets.example", "github.com"), asked.headers)
        if host == "clerk.house.gov":
            name = rest.rpartition("/")[2]
            return Reply(200, f'<xml>Error sanitizing file "{name}". Please try again.</xml>')
        if host == "www.senate.gov" or rest.startswith("content/"):
            return self._redirect("/error")
        return Reply(200 if host == "error" else 404, PAGE)

    def _redirect(self, path):
        return Reply(302, headers=[("Location", self.url + path)])

    def _file(self, path, headers):
        if path not in self.files:
            return Reply(404, PAGE)
        body = as_bytes(self.files[path])
        digest = hashlib.sha256(body).hexdigest()
        if self.validator == "ETag":
            mark, condition = f'"{digest[:16]}"', "if-none-match"
        else:
            mark, condition = self.date_of(digest), "if-modified-since"
        if self.validator and headers.get(condition) == mark:
            return Reply(304)
        self.served.append(path)
        return Reply(200, body, [(self.validator, mark)] if self.validator else [])

    @staticmethod
    def date_of(digest):
        return time.strftime("%a, %d %b %Y %H:%M:%S GMT", time.gmtime(int(digest[:7], 16)))

    def _legiscan(self, query):
        if query.get("key") != KEY:
            return {"status": "ERROR", "alert": {"message": f"Bad key {query.get('key')}"}}
        if query["op"] == "getDatasetList":
            listed = [
                entry | {"dataset_hash": hashlib.md5(body).hexdigest(), "access_key": ACCESS_KEY}
                for entry, body in self.data_sets
            ]
            return {"status": "OK", "datasetlist": listed}
        assert (query["op"], query["access_key"]) == ("getDataset", ACCESS_KEY)
        body = next(b for entry, b in self.data_sets if str(entry["session_id"]) == query["id"])
        self.served.append(query["id"])
        about = {"mime_type": "application/zip", "zip": base64.b64encode(body).decode()}
        return {"status": "OK", "dataset": about}

    def _openstates(self, asked):
        if not (key := asked.headers.get("x-api-key") or asked.query.get("apikey")):
            return Reply(403, '{"detail": "Must provide API Key as ?apikey or X-API-KEY."}')
        if key != KEY:
            return Reply(401, '{"detail": "Invalid API Key."}')
        if not asked.path.endswith("/jurisdictions/wy"):
            return Reply(404, '{"detail": "No such Jurisdiction."}')
        included = asked.query.get("include") == "legislative_sessions"
        about = {"legislative_sessions": self.sessions} if included else {}
        return Reply(200, json.dumps({"name": "Wyoming"} | about))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        headers = {name.lower(): value for name, value in self.headers.items()}
        asked = Asked(unquote(path), dict(parse_qsl(query)), headers, time.monotonic())
        self.server.requests.append(asked)
        faults = self.server.faults.get(asked.path)
        fault = faults.pop(0) if faults else None
        if fault == "silent":
            time.sleep(0.5)
        elif isinstance(fault, bytes):  # sent as it is
            with suppress(OSError):
                self.wfile.write(fault)
        else:
            reply = fault if isinstance(fault, Reply) else self.server.answer(asked)
            self._send(reply, fault)

    def _send(self, reply, fault):
        body = as_bytes(reply.body)
        self.send_response(reply.status)
        for name, value in reply.headers:
            self.send_header(name, value)
        if fault not in ("no length", "cut, with no length"):
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if fault in ("cut", "cut, with no length"):  # at the end of a line, if there is one
            body = body[: body.rfind(b"\n", 0, -1) + 1 or len(body) // 2]
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


class Fetcher:
    """Runs fetches, always against `site`."""

    def __init__(self, db, site, cache):
        self.db, self.site, self.cache = db, site, cache
        self.options = {"mirror": site.url, "cache": str(cache), "delay": 0, "retries": 0}
        self.flags = [f"--{name}={value}" for name, value in self.options.items()]

    def __call__(self, publisher, *what, **options):
        self.site.forget()
        return getattr(self.db, f"fetch_{publisher}")(*what, **self.options | options).fetchall()


def statuses(report):
    return {line[0] for line in report}


def items(report, status):
    return [item.rpartition("/")[2] for found, item, *_ in report if found == status]


def details(report, status):
    return " ".join(line[4] for line in report if line[0] == status)
