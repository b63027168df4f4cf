"""A stand-in for X's API v2 on loopback, written from X's documents. Its posts are invented.

Compliance jobs are in x_compliance.py. Add an endpoint by putting a function in `XServer.routes`.
"""

import itertools
import json
import re
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from x_compliance import ComplianceJobs

TOKEN = "AAAA%2Finvented-token-for-tests"
STREAM, RULES = "/2/tweets/search/stream", "/2/tweets/search/stream/rules"
RECENT, ARCHIVE = "/2/tweets/search/recent", "/2/tweets/search/all"

# A connection's script holds messages (dict), raw chunks (bytes), waits (float) and these endings.
# Without an ending it stays open, sending keep-alives.
DROP, CLOSE, STALL = "drop", "close", "stall"
KEEP_ALIVE = b"\r\n"
DISCONNECT = {"errors": [{"title": "operational-disconnect", "detail": "Disconnected for upkeep."}]}

PLACE = {
    "id": "cali",
    "full_name": "Cali, Colombia",
    "place_type": "city",
    "country_code": "CO",
    "geo": {"type": "Feature", "bbox": [-76.59, 3.33, -76.46, 3.5]},
}
_numbers = itertools.count(1)


def x_post(at=None, **fields):
    """An invented post with all its fields. A request gets only those that it asks for."""
    number, at = next(_numbers), at or time.time()
    post_id = str((int(at * 1000) - 1288834974657 << 22) + number % (1 << 22))
    return {
        "id": post_id,
        "text": f"hoy salió el bus número {number}",
        "edit_history_tweet_ids": [post_id],
        "created_at": f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%S}.000Z",
        "author_id": str(1000 + number),
        "lang": "es",
        "geo": {"place_id": PLACE["id"]},
        **fields,
    }


def message(post=None, **fields):
    return {"data": post or x_post(), **fields}


def seconds(timestamp):
    return datetime.fromisoformat(timestamp).timestamp()


@dataclass
class Request:
    method: str
    path: str
    query: dict
    body: object
    at: float


class XServer(ThreadingHTTPServer):
    def __init__(self, now=time.time):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.now = now
        self.scripts = []  # one for each connection to come
        self.chunked, self.gzipped = True, False
        self.archive = []  # the posts that search finds
        self.posts_served = 0  # by search
        self.rules = []
        self.answers = {}  # by path, what its next requests get instead: (status, body, headers), or None
        self.requests = []
        self.stopped = threading.Event()
        self.routes = {
            ("GET", RULES): self._list_rules,
            ("POST", RULES): self._change_rules,
            ("GET", RECENT): self._search,
            ("GET", ARCHIVE): self._search,
        }
        self.compliance = ComplianceJobs(self)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        self.compliance.storage.start()
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self.compliance.storage.stop()
        self.shutdown()
        self.server_close()

    def refuse(self, path, *statuses):
        self.answers[path] = [status and problem(status, f"Refused with {status}") for status in statuses]

    def calls(self, path):
        return [request for request in self.requests if request.path == path]

    def add_rule(self, value, tag=None):
        self.rules.append({"id": str(next(_numbers)), "value": value, **({"tag": tag} if tag else {})})
        return self.rules[-1]

    def _list_rules(self, request):
        return 200, {
            **({"data": self.rules} if self.rules else {}),
            "meta": {"result_count": len(self.rules)},
        }

    def _change_rules(self, request):
        deleted = request.body.get("delete", {}).get("ids", [])
        self.rules = [rule for rule in self.rules if rule["id"] not in deleted]
        for rule in request.body.get("add", []):
            if any(rule["value"] == known["value"] for known in self.rules):
                return 200, {"errors": [{"title": "DuplicateRule", "value": rule["value"]}]}
            if "lang:xx" in rule["value"]:
                return 200, {
                    "errors": [{"title": "UnprocessableEntity", "details": ["Unknown language xx."]}]
                }
            return 201, {"data": [self.add_rule(**rule)]}
        return 200, {"meta": {"summary": {"deleted": len(deleted), "not_deleted": 0}}}

    def _search(self, request):
        query, is_recent = request.query, request.path == RECENT
        start, end, size = seconds(query["start_time"]), seconds(query["end_time"]), int(query["max_results"])
        earlier = self.calls(ARCHIVE)[-2:-1]
        if not is_recent and earlier and request.at - earlier[0].at < 1:
            return problem(429, "One request a second")
        if not 10 <= size <= (100 if is_recent else 500) or re.search(r"\bsample:", query["query"]):
            return problem(400, "Invalid max_results or query")
        if not start < end <= request.at - 10 or (is_recent and start < request.at - 7 * 86400):
            return problem(400, "Invalid start_time or end_time")
        low, high = (f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%S}" for at in (start, end))
        found = [post for post in self.archive if low <= post["created_at"][:19] < high]
        found.sort(key=lambda post: -int(post["id"]))
        first = int(query.get("next_token", "t0")[1:])
        page = found[first : first + size]
        self.posts_served += len(page)
        meta = {"result_count": len(page)} | (
            {"next_token": f"t{first + size}"} if found[first + size :] else {}
        )
        return 200, {**(as_asked({"data": page}, query) if page else {}), "meta": meta}


def problem(status, detail, **headers):
    return status, {"title": "Problem", "detail": detail, "status": status}, headers


def as_asked(answer, query):
    """The answer with only the fields and expansions that the query names."""
    if "data" not in answer:
        return answer
    asked = {"id", "text", "edit_history_tweet_ids", *query.get("tweet.fields", "").split(",")}
    posts = answer["data"] if isinstance(answer["data"], list) else [answer["data"]]
    posts = [{name: value for name, value in post.items() if name in asked} for post in posts]
    answer = answer | {"data": posts if isinstance(answer["data"], list) else posts[0]}
    if "geo.place_id" in query.get("expansions", ""):
        asked = {"id", "full_name", *query.get("place.fields", "").split(",")}
        answer["includes"] = {"places": [{name: PLACE[name] for name in PLACE if name in asked}]}
    return answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(address.query))
        parsed = json.loads(body) if self.command == "POST" else None
        request = Request(self.command, address.path, query, parsed, server.now())
        server.requests.append(request)
        planned = server.answers.get(request.path)
        with suppress(ConnectionError):
            if self.headers.get("Authorization") != f"Bearer {TOKEN}":
                self._answer(*problem(401, f"Unauthorized: {self.headers.get('Authorization')}"))
            elif planned and (answer := planned.pop(0)):
                self._answer(*answer)
            elif request.path == STREAM and not server.rules:
                self._answer(*problem(409, "You must define rules prior to connecting to this stream."))
            elif request.path == STREAM:
                self._stream(server.scripts.pop(0) if server.scripts else [], query)
            elif route := server.routes.get((request.method, request.path)):
                self._answer(*route(request))
            elif request.path.endswith(("/upload", "/download")):
                kind = self.headers["Content-Type"]
                self._answer(*server.compliance.serve_file(self.command, self.path, kind, body))
            else:
                self._answer(*problem(404, "Not found"))

    do_POST = do_PUT = do_GET

    def _answer(self, status, body, headers=None):
        if status == DROP:
            self.close_connection = True
            return
        content = body if isinstance(body, bytes) else json.dumps(body, indent=1).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(content)

    def _stream(self, script, query):
        self.close_connection = True
        self.send_response(200)
        self.send_header(
            *(("Transfer-Encoding", "chunked") if self.server.chunked else ("Connection", "close"))
        )
        self._packer = zlib.compressobj(wbits=31) if self.server.gzipped else None
        if self._packer:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        for step in itertools.chain(script, itertools.cycle([0.02, KEEP_ALIVE])):
            if step == DROP or self.server.stopped.is_set():
                return
            if step == CLOSE:
                return self._send(b"")
            if step == STALL or isinstance(step, float):
                self.server.stopped.wait(None if step == STALL else step)
            elif isinstance(step, dict):
                ours = [{"id": rule["id"], "tag": rule.get("tag", "")} for rule in self.server.rules[-1:]]
                full = ({"matching_rules": ours} if "data" in step else {}) | as_asked(step, query)
                self._send(json.dumps(full, ensure_ascii=False).encode() + b"\r\n")
            else:
                self._send(step)

    def _send(self, chunk):
        if chunk and self._packer:
            chunk = self._packer.compress(chunk) + self._packer.flush(zlib.Z_SYNC_FLUSH)
        self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk) if self.server.chunked else chunk)

    def log_message(self, *_):
        pass
