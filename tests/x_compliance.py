"""The stand-in's batch compliance jobs, and the second server where their files go.

X's documents of August 2026 put the files on Google's storage. Its users have since reported addresses
on X's own host, which want the token as well: `files_on_x` gives those.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

JOBS = "/2/compliance/jobs"
UPLOAD_SECONDS, DOWNLOAD_SECONDS = 15 * 60, 7 * 86400
# Signed, so the address works only letter for letter.
SIGNATURE = "?X-Goog-Credential=jobs%40x.invalid%2Fauto&Headers=content-type%3Bhost&Signature=5e1f"
_ACTIONS = {"tweet_edited": "rehydrate", "geo_scrubbed": "scrub_geo"}


def event(post_id, reason):
    return {
        "id": str(post_id),
        "action": _ACTIONS.get(reason, "delete"),
        "created_at": "2024-03-01T12:00:00.000Z",
        "reason": reason,
    }


def lines(*events):
    return b"".join(json.dumps(each).encode() + b"\n" for each in events)


@dataclass
class Job:
    id: str
    created_at: float
    uploaded_at: float | None = None
    ids: tuple = ()


class ComplianceJobs:
    def __init__(self, x):
        self._x = x
        self.storage = Storage(self)
        self.files_on_x = False
        self.jobs = []
        self.reasons = {}  # by post id. X says nothing of the others.
        self.extra = b""  # added to each job's results
        self.seconds = 0  # that a job takes
        self.endings = {}  # by the job's place among all jobs, its last status if not "complete"
        x.routes |= {("POST", JOBS): self._create, ("GET", JOBS): self._list}

    def report(self, reason, posts):
        self.reasons |= {post["id"]: reason for post in posts}

    def asked(self):
        return sorted((post_id for job in self.jobs for post_id in job.ids), key=int)

    def status(self, job):
        if job.uploaded_at is None:
            return "created" if self.age(job) < UPLOAD_SECONDS else "expired"
        if self._x.now() - job.uploaded_at < self.seconds:
            return "in_progress"
        return self.endings.get(self.jobs.index(job), "complete")

    def age(self, job):
        return self._x.now() - job.created_at

    def serve_file(self, method, path, content_type, body):
        for job in self.jobs:
            if (method, path) == ("PUT", f"{JOBS}/{job.id}/upload{SIGNATURE}"):
                if self.age(job) >= UPLOAD_SECONDS:
                    return 400, b"<Error><Code>ExpiredToken</Code></Error>"
                if content_type == "text/plain":
                    job.uploaded_at, job.ids = self._x.now(), tuple(body.decode().splitlines())
                    return 200, b""
            if (method, path) == ("GET", f"{JOBS}/{job.id}/download{SIGNATURE}"):
                if self.age(job) >= DOWNLOAD_SECONDS:
                    return 400, b"<Error><Code>ExpiredToken</Code></Error>"
                if self.status(job) != "complete":
                    return 404, b"<Error><Code>NoSuchKey</Code></Error>"
                found = (event(each, self.reasons[each]) for each in job.ids if each in self.reasons)
                return 200, lines(*found) + self.extra
        return 403, b"<Error><Code>SignatureDoesNotMatch</Code></Error>"

    def _create(self, request):
        if request.body.get("type") != "tweets" or request.body.keys() - {"type", "name", "resumable"}:
            return 400, {"title": "Invalid Request"}
        if any(self.status(job) in ("created", "in_progress") for job in self.jobs):
            return 409, {"title": "Conflict", "detail": "Another job of this type is active."}
        self.jobs.append(job := Job(str(1770000000000000001 + len(self.jobs)), request.at))
        self._x.routes["GET", f"{JOBS}/{job.id}"] = lambda _: (200, {"data": self._describe(job)})
        return 200, {"data": self._describe(job)}

    def _list(self, request):
        found = {"data": [self._describe(job) for job in self.jobs]} if self.jobs else {}
        return 200, found | {"meta": {"result_count": len(self.jobs)}}

    def _describe(self, job):
        def after(seconds):
            return f"{datetime.fromtimestamp(job.created_at + seconds, UTC):%Y-%m-%dT%H:%M:%S}.000Z"

        files = f"{self._x.url if self.files_on_x else self.storage.url}{JOBS}/{job.id}"
        return {
            "id": job.id,
            "type": "tweets",
            "status": self.status(job),
            "resumable": False,
            "created_at": after(0),
            "upload_url": f"{files}/upload{SIGNATURE}",
            "upload_expires_at": after(UPLOAD_SECONDS),
            "download_url": f"{files}/download{SIGNATURE}",
            "download_expires_at": after(DOWNLOAD_SECONDS),
        }


class Storage(ThreadingHTTPServer):
    def __init__(self, compliance):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.compliance = compliance
        self.headers = []  # of each request
        # By method, a function from the true body to what is sent instead: (status, body, headers).
        self.faults = {}

    def start(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.headers.append(self.headers)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, body = self.server.compliance.serve_file(
            self.command, self.path, self.headers["Content-Type"], body
        )
        headers = {}
        if fault := self.server.faults.get(self.command):
            status, body, headers = fault(body)
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    do_PUT = do_GET

    def log_message(self, *_):
        pass
