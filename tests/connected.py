"""The Python client, joined to the app in this process."""

import re

import httpx

from asknext.client import Client
from tests.client import KEY


class Wire(httpx.WSGITransport):
    """Runs a job when it is polled, keeps the requests, and can lose or replace replies."""

    def __init__(self, app, run_job):
        super().__init__(app)
        self.run_job = run_job
        self.requests = []
        # Each takes the place of the next real reply: an exception to raise, or a response.
        self.mishaps = []

    def handle_request(self, request):
        self.requests.append(request)
        request.read()
        # As gunicorn does, which has undone the chunks before the app sees them.
        request.headers.pop("Transfer-Encoding", None)
        request.headers["Content-Length"] = str(len(request.content))
        polled = re.fullmatch(r"/v1/(builds|jobs|evaluations)/(\w+)", request.url.path)
        if polled and request.method == "GET":
            self.run_job(polled[2])
        response = super().handle_request(request)
        if re.fullmatch(r"/v1/comparisons/\w+", request.url.path) and response.is_success:
            response.read()
            for result in response.json()["results"]:
                self.run_job(result["build"])
        mishap = self.mishaps.pop(0) if self.mishaps else None
        if isinstance(mishap, BaseException):
            raise mishap
        return mishap or response

    def client(self, key=KEY, **options):
        return Client("http://127.0.0.1", key, transport=self, **options)
