"""Oversized, deep and swelling bodies, sent to every operation of a server short of memory."""

import io
import socket
import struct
import zipfile

import psutil
import pytest

from asknext.api.bodies import MIB
from tests.client import KEY, refused
from tests.keys import new_key
from tests.operations import MODEL, one_of_everything

pytestmark = [pytest.mark.service, pytest.mark.settings(database_url=None)]

SPARE_MEMORY = 640 * MIB
LIMITS = dict.fromkeys(["create_build", "rebuild_version", "create_comparison"], 64 * MIB) | {
    "get_next_question": 8 * MIB,
    "import_version_file": 256 * MIB,
    "upload_dataset": 1_000_000_000,
}
FILES = {"import_version_file", "upload_dataset"}
BOUNDARY = {"Content-Type": "multipart/form-data; boundary=b"}
PART = b'--b\r\nContent-Disposition: form-data; name="file"'


def repeated(head, unit, size, tail=b""):
    return head + unit * ((size - len(head) - len(tail)) // len(unit)) + tail


def keys(count, value=b"0"):
    return b"{%s}" % b",".join(b'"%x":%s' % (number, value) for number in range(count))


def zipped(name, pieces):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w") as member,
    ):
        member.writelines(pieces)
    return file.getvalue()


def understated(archive):
    """Its one member claims to unpack to 100 bytes."""
    changed = bytearray(archive)
    for signature, offset in ((archive.index(b"PK\3\4"), 22), (archive.rindex(b"PK\1\2"), 24)):
        struct.pack_into("<I", changed, signature + offset, 100)
    return bytes(changed)


def status_of_unsent_body(api, method, path, size, kind="application/json"):
    """A server that waited for the body would time out."""
    with socket.create_connection((api.base_url.host, api.base_url.port), 60) as connection:
        head = f"{method} {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {KEY}\r\n"
        connection.sendall(f"{head}Content-Type: {kind}\r\nContent-Length: {size}\r\n\r\n".encode())
        return int(connection.recv(12).split()[1])


def leave_spare(processes, size):
    for process in processes:
        _, hard = process.rlimit(psutil.RLIMIT_DATA)
        process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + size, hard))


def operations_with_a_body(api, things):
    return {
        operation["operationId"]: (method.upper(), template.format_map(things))
        for template, methods in api.fetch("/openapi.json")["paths"].items()
        for method, operation in methods.items()
        if "requestBody" in operation
    }


def every_operation_refuses_too_much_and_too_deep(api, operations):
    for name, (method, path) in operations.items():
        limit = LIMITS.get(name, MIB)
        assert status_of_unsent_body(api, method, path, limit + 1) == 413, name
        # An upload goes to the database as it comes, so it costs a gigabyte of disk to try.
        if name != "upload_dataset":
            chunks = (b" " * MIB for _ in range(limit // MIB + 1))
            assert api.request(method, path, content=chunks).status_code == 413, name
        for opening in (b"[", b'{"a":'):
            deep = api.request(method, path, content=repeated(b"", opening, MIB))
            assert deep.status_code == (422 if name in FILES else 400), name
        wide = api.request(method, path, content=keys(50_000))
        assert wide.status_code == 413 or (name in FILES and wide.status_code == 422), name


def json_within_the_limit_cannot_swell(api):
    def refusal(body):
        response = api.post(f"/v1/models/{MODEL}/builds", content=body)
        assert len(response.content) < MIB
        return response.status_code, response.json()["detail"]

    for unit in (b"{},", b"[[]],", b"0.1,"):
        status, detail = refusal(repeated(b"[", unit, 64 * MIB, b"0]"))
        assert (status, "2,100,000 values" in detail) == (413, True)
    status, detail = refusal(repeated(b"[", b"[" * 99 + b"]" * 99 + b",", 3 * MIB, b"0]"))
    assert (status, "lists and objects" in detail) == (413, True)
    feature = b'{"cost_after":%s},' % keys(9000, b'""')
    assert refusal(repeated(b'{"problem":{"features":[', feature, 16 * MIB, b"0]}}"))[0] == 422
    for unit in (b"x", b'\\"'):
        status, detail = refusal(repeated(b'{"\\\\":["', unit, 32 * MIB, b'"]}'))
        assert (status, "A string" in detail) == (413, True), detail
    assert refusal(repeated(b'{"', b"x", 4 * MIB, b'":0}'))[0] == 422
    assert refusal(repeated(b'{"\\\\":0', b" ", 64 * MIB, b"}"))[0] == 422


def files_cannot_swell(api):
    def sent(path, body, **options):
        return api.post(path, content=body, **options).status_code

    imports, uploads = f"/v1/models/{MODEL}/imports", "/v1/datasets"
    zeros = zipped("xl/workbook.xml", [bytes(MIB)] * 700)
    as_manifest = zeros.replace(b"xl/workbook.xml", b"version.json\0\0\0")  # a name ends at NUL
    for path, bomb in ((uploads, zeros), (imports, as_manifest)):
        assert (sent(path, bomb), sent(path, understated(bomb))) == (413, 422)
    assert api.post(uploads, files={"file": zeros}).status_code == 413
    assert sent(imports, zipped("version.json", [repeated(b"[", b"{},", 90 * MIB, b"0]")])) == 413
    assert sent(imports, zipped("version.json", [b"[" * MIB])) == 422

    assert status_of_unsent_body(api, "POST", uploads, 2**31, BOUNDARY["Content-Type"]) == 413
    many_parts = repeated(b"", PART + b'; filename="f"\r\n\r\nx\r\n', 8 * MIB, b"--b--\r\n")
    long_field = repeated(PART + b"\r\n\r\n", b"x", 32 * MIB, b"\r\n--b--\r\n")
    endless_header = repeated(PART, b"x", 32 * MIB)
    for body in (many_parts, long_field, endless_header):
        assert sent(uploads, body, headers=BOUNDARY) == 413
        assert sent(uploads, iter([body]), headers=BOUNDARY) == 413


def test_they_are_refused_and_the_same_processes_keep_serving(start):
    web, worker = start("serve", "--no-worker", workers=1), start("worker")
    api = web.client()
    operations = operations_with_a_body(api, one_of_everything(api, new_key(api, "build")))
    worker.kill()
    assert operations.keys() > LIMITS.keys()
    processes = web.processes()
    leave_spare(processes, SPARE_MEMORY)

    every_operation_refuses_too_much_and_too_deep(api, operations)
    json_within_the_limit_cannot_swell(api)
    files_cannot_swell(api)

    longest = {"reference": "\N{GRINNING FACE}" * 500}
    assert api.get("/v1/cases", params=longest).status_code == 200
    refused(api.get("/v1/cases", params={"reference": "x" * 9000}), 414, "too_large")
    refused(api.get("/v1/cases", headers={"X-Long": "x" * 9000}), 431, "too_large")

    # Both are within every limit. One wide character makes a text take four bytes for each.
    builds = f"/v1/models/{MODEL}/builds"
    leave_spare(processes, 240 * MIB)
    wide = repeated('["\N{GRINNING FACE}"'.encode(), b" ", 64 * MIB, b"]")
    assert "more memory" in refused(api.post(builds, content=wide), 413, "too_large")["detail"]
    leave_spare(processes, 320 * MIB)
    refused(api.post(builds, content=b"[%s0]" % (b'{"a":0.1},' * 699_000)), 422, "invalid_request")

    assert web.processes() == processes
    assert api.walk(MODEL, {"glucose": 150}) == (["glucose"], "sick")
