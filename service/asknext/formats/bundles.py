"""An exported version's container: a zip of `version.json` and a `.npy` file for each array."""

import io
import re
import zipfile
from math import prod
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from asknext.errors import Refusal, TooLarge
from asknext.formats.array_checks import Arrays, unusable
from asknext.formats.json_text import MAX_VALUES, Unreadable, parse_json
from asknext.formats.schema import Json
from asknext.formats.wording import quoted

MIB = 2**20
MAX_FILE_BYTES, MAX_UNPACKED_BYTES, MAX_MANIFEST_BYTES = 256 * MIB, 512 * MIB, 96 * MIB
MAX_MEMBERS = 1_000
MAX_MANIFEST_VALUES = MAX_VALUES + 3_000_000  # a request's, and the outcomes that were filled in
MANIFEST = "version.json"
_ARRAY = re.compile(r"([a-z][a-z0-9_]{0,62})\.npy")
_FIRST_ENTRY, _DIRECTORY_ENTRY = b"PK\x03\x04", b"PK\x01\x02"


def pack(manifest: Json, payload: bytes) -> bytes:
    """`payload` is a stored NumPy archive. The same input always gives the same bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as bundle, zipfile.ZipFile(io.BytesIO(payload)) as stored:

        def add(name: str, data: bytes) -> None:
            bundle.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)

        add(MANIFEST, orjson.dumps(manifest))
        for name in stored.namelist():
            add(name, stored.read(name))
    return file.getvalue()


def unpack(file: bytes) -> tuple[Any, Arrays]:
    """The manifest and the arrays, neither of them checked. Sizes are, before any unpacking."""
    if not file.startswith(_FIRST_ENTRY):
        detail = "Send the exported file itself as the body, as `curl --data-binary @FILE` does."
        raise Refusal("invalid_import", detail)
    # Opening a zip makes an object for every entry, so they are counted first.
    if file.count(_DIRECTORY_ENTRY) > MAX_MEMBERS:
        raise unusable(f"The file has more than {MAX_MEMBERS:,} parts.")
    try:
        with zipfile.ZipFile(io.BytesIO(file)) as bundle:
            _check_members(bundle)
            arrays = {
                named[1]: _array(_read(bundle, name))
                for name in bundle.namelist()
                if (named := _ARRAY.fullmatch(name))
            }
            return parse_json(_read(bundle, MANIFEST), MAX_MANIFEST_VALUES), arrays
    except Unreadable:
        raise unusable(f"The file's {MANIFEST} is not readable JSON.") from None
    except (Refusal, MemoryError):
        raise
    except Exception:  # zipfile, zlib and NumPy's header parser raise a dozen kinds between them
        raise unusable("The file is no exported version, or it is damaged or cut short.") from None


def to_payload(arrays: Arrays) -> bytes:
    """Written afresh, so that what is stored is just what was checked."""
    payload = io.BytesIO()
    np.savez(payload, allow_pickle=False, **arrays)
    return payload.getvalue()


def _check_members(bundle: zipfile.ZipFile) -> None:
    members = bundle.infolist()
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise TooLarge(f"The file unpacks to more than {MAX_UNPACKED_BYTES // MIB} MiB.")
    if bundle.getinfo(MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise TooLarge(f"The file's {MANIFEST} is larger than {MAX_MANIFEST_BYTES // MIB} MiB.")
    if len(set(bundle.namelist())) < len(members):
        raise unusable("The file holds one of its parts twice.")
    for member in members:
        if member.filename != MANIFEST and not _ARRAY.fullmatch(member.filename):
            raise unusable(f"The file holds {quoted(member.filename)}, which no export does.")
        # zipfile puts no bound on what the other kinds of compression unpack to.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise unusable(f"{quoted(member.filename)} is compressed as no export is.")


def _read(bundle: zipfile.ZipFile, name: str) -> bytes:
    """Never unpacks much past the declared size. The one byte more makes it check the CRC."""
    with bundle.open(name) as member:
        return member.read(bundle.getinfo(name).file_size + 1)


def _array(data: bytes) -> NDArray[Any]:
    """`np.load` would allocate whatever the header claims."""
    file = io.BytesIO(data)
    if np.lib.format.read_magic(file) != (1, 0):
        raise ValueError
    shape, by_columns, dtype = np.lib.format.read_array_header_1_0(file)
    values = np.frombuffer(data, dtype, offset=file.tell())
    if len(values) != prod(shape):
        raise ValueError
    return np.asarray(values.reshape(shape, order="F" if by_columns else "C"), order="C")
