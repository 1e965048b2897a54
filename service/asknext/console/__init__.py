"""The web console: static files that use only the public API."""

from pathlib import Path

from flask import Blueprint, Response, send_from_directory

FILES = Path(__file__).with_name("static")
# Stated here because `mimetypes` reads the host's tables, and a browser refuses a mistyped module.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, the browser itself refuses every assignment to innerHTML.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

blueprint = Blueprint("console", __name__)


@blueprint.get("/")
def page() -> Response:
    return file("index.html")


@blueprint.get("/console/<path:name>")
def file(name: str) -> Response:
    response = send_from_directory(FILES, name, mimetype=MEDIA_TYPES.get(Path(name).suffix))
    response.headers.update(HEADERS)
    return response
