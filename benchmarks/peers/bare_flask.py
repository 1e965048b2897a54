"""Flask under the service's gunicorn settings. It reads JSON, and answers as much as classify."""

import sys

from flask import Flask, request

from asknext.server.web import Gunicorn, reserve_port
from asknext.settings import Settings

app = Flask(__name__)


@app.post("/v1/models/<model>/classify")
def classify(model: str) -> dict[str, object]:
    return {
        "model": model,
        "version": len(request.get_json()),
        "status": "ask",
        "ask": {"feature": "f1", "cost": 1.0, "kind": "categorical", "outcomes": ["no", "yes"]},
        "decision": None,
        "reason": None,
        "provisional": "c0",
        "probabilities": {"c0": 1 / 7, "c1": 2 / 7, "c2": 4 / 7},
        "plan": "tree",
    }


if __name__ == "__main__":
    settings = Settings(host=sys.argv[1], port=int(sys.argv[2]), workers=1)
    server = Gunicorn(app, settings, reserve_port(settings), lambda: None)
    server.cfg.set("post_fork", lambda _arbiter, _worker: None)  # It keeps no metrics.
    server.run()
