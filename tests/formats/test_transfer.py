"""A damaged export is refused, or else it serves without error."""

import io
import random
import threading
import tracemalloc
import zipfile
from copy import deepcopy
from functools import cache

import numpy as np
import orjson
import pytest

from asknext.errors import Refusal
from asknext.formats import bundles
from asknext.formats.array_checks import MAX_DEPTH
from asknext.formats.classify import classify, read_request
from asknext.formats.differences.policies import compare_policies
from asknext.formats.exports import export
from asknext.formats.transfer import import_version
from asknext.formats.versions import FORMAT, open_version
from tests.stored.make import HERE, classify_requests

FILES = sorted(str(path.relative_to(HERE)) for path in HERE.glob("format-*/*.zip"))
CHEST, PUMPS, GAUSSIANS = (f"format-1/{name}-1.zip" for name in ("chest", "pumps", "gaussians"))
ODD_NUMBERS = [-5, -4, -3, -2, -1, 0, 1, 2, 3, 7, 2**16 - 1, 2**31, 2**63 - 1, -(2**63)]
ODD_FLOATS = [np.nan, np.inf, -np.inf, 1e308, 1e59, 5e-324, 0.0, -1.0, 0.5, 1.0]
ODD_JSON = [None, True, -1, 0, 0.5, 1e308, "", "heat", "\0", [], [None], {}, {"name": "x"}]


@cache
def _unpacked(name):
    return bundles.unpack((HERE / name).read_bytes())


def parts(name):
    return deepcopy(_unpacked(name))


def zipped(manifest, arrays, compression=zipfile.ZIP_STORED, **raw):
    file = io.BytesIO(bundles.to_payload(arrays))
    with zipfile.ZipFile(file, "a", compression) as bundle:
        for name, data in ({"version.json": orjson.dumps(manifest)} | raw).items():
            bundle.writestr(name, data)
    return file.getvalue()


def serve(imported, rng):
    problem = imported.version["problem"]
    model = open_version(imported.version["format"], problem, imported.payload)
    for request in list(classify_requests(problem, rng))[:6]:
        try:
            reply = classify(model, read_request(request | {"explain": True}))
        except Refusal:
            continue
        assert sum(reply["probabilities"].values()) == pytest.approx(1)
    if len(model.policy.tree) < 200:
        export(model, "json")
    return model


def damage_array(manifest, arrays, rng):
    name = rng.choice(sorted(arrays))
    array, how = arrays[name], rng.random()
    if how < 0.8 and array.size and array.dtype.kind in "biuf":
        odd = ODD_FLOATS if array.dtype.kind == "f" else ODD_NUMBERS
        value = rng.choice([np.array(rng.choice(odd)), rng.choice(array.ravel())])
        array.flat[rng.randrange(array.size)] = value.astype(array.dtype)
    else:
        other = rng.choice(list(arrays.values()))
        flat = array.ravel()
        arrays[name] = rng.choice([flat[1:], flat[:0], array.T, np.flip(array), other, array[None]])


def drop_array(manifest, arrays, rng):
    del arrays[rng.choice(sorted(arrays))]


def damage_manifest(manifest, arrays, rng):
    holder, key = manifest, rng.choice(["problem"] * 8 + list(manifest))
    while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.85:
        holder = holder[key]
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    if rng.random() < 0.4:
        del holder[key]
    else:
        holder[key] = rng.choice(ODD_JSON)


def fuzz(name, rounds, seed=0):
    """Returns how many of the damaged files were served."""
    served = 0
    for round_ in range(rounds):
        rng, (manifest, arrays) = random.Random(f"{name} {seed} {round_}"), parts(name)
        [damage] = rng.choices([damage_array, drop_array, damage_manifest], [12, 1, 6])
        damage(manifest, arrays, rng)
        try:
            imported = import_version(zipped(manifest, arrays))
        except Refusal:
            continue
        serve(imported, rng)
        served += 1
    return served


@pytest.mark.parametrize("name", FILES)
def test_a_file_with_damaged_content_is_refused_or_serves(name):
    assert 0 < fuzz(name, 50) < 50


def test_a_file_with_damaged_bytes_is_refused_or_unchanged():
    whole, rng, refusals = (HERE / CHEST).read_bytes(), random.Random(0), 0
    expected = import_version(whole).version
    for _ in range(300):
        at = rng.randrange(len(whole))
        rest = rng.choice([b"", whole[at:], whole[at + 1 :]])
        try:
            imported = import_version(whole[:at] + rng.randbytes(1) + rest)
        except Refusal:
            refusals += 1
        else:
            assert imported.version == expected
    assert refusals > 200


@pytest.mark.parametrize(
    ("file", "name", "place", "value", "reason"),
    [
        (CHEST, "feature", 0, 99, "must be from"),
        (CHEST, "feature", 0, -1, "just for the leaves"),
        (CHEST, "decision", -1, 99, "must be from"),
        (CHEST, "first_edge", 0, -1, "past the edges"),
        (CHEST, "first_edge", 0, 2**63 - 1, "past the edges"),
        (CHEST, "child", 0, 0, "after its parent"),
        (CHEST, "child", 0, 10**6, "after its parent"),
        (CHEST, "child", 0, 2, "one parent"),
        (CHEST, "upper", slice(None), 1.0, "infinite on a node's last edge"),
        (CHEST, "upper", 0, np.nan, "finite and rising"),
        (CHEST, "ended", 0, np.nan, "must be from"),
        (PUMPS, "probabilities", (0, 0), 1.0, "sum to 1"),
        (PUMPS, "feature", 0, 2, "skips a prerequisite"),
        (PUMPS, "sample_bins", (1, 5), 4, "bin that its feature lacks"),
        (PUMPS, "sample_mass", (0, 0), np.inf, "must be from"),
        (PUMPS, "sample_mass", slice(None), 0, "no weight"),
        (PUMPS, "sample_ordered", 1, True, "sample_ordered"),
        (PUMPS, "sample_first_bin", 1, 0, "two bins"),
        (PUMPS, "sample_upper", 0, np.inf, "misfits 'heat'"),
    ],
)
def test_a_wrong_array_is_named(file, name, place, value, reason):
    manifest, arrays = parts(file)
    arrays[name][place] = value
    with pytest.raises(Refusal, match=reason):
        import_version(zipped(manifest, arrays))


def chain(depth, edges=1):
    """Asks one number again and again. All the edges of a node lead to the next."""
    manifest, _ = parts(GAUSSIANS)
    asks = np.arange(depth + 1) < depth
    arrays = {"feature": asks - 1, "first_edge": np.arange(depth + 1) * edges}
    arrays |= {"edge_count": asks * edges, "child": np.arange(1, depth + 1).repeat(edges)}
    arrays["upper"] = np.tile([*range(edges - 1), np.inf], depth)
    return zipped(manifest, arrays | {"decision": asks * 1, "ended": 1.0 - asks})


def test_the_deepest_tree_is_served_by_a_thread_and_a_deeper_one_is_refused():
    models = []
    thread = threading.Thread(
        target=lambda: models.append(serve(import_version(chain(MAX_DEPTH)), random.Random(0)))
    )
    thread.start()
    thread.join()
    assert classify(models[0], read_request({"unavailable": ["x2"]}))["ask"]["feature"] == "x1"
    assert compare_policies(*models * 2)["same_decisions"]
    with pytest.raises(Refusal, match="deep"):
        import_version(chain(MAX_DEPTH + 1))


def test_a_child_that_several_edges_share_is_walked_once():
    model = serve(import_version(chain(60, edges=2)), random.Random(0))
    assert classify(model, read_request({"unavailable": ["x2"]}))["plan"] == "tree"


def test_the_problem_and_the_report_are_checked():
    manifest, arrays = parts(CHEST)
    manifest["problem"]["classes"][0]["prior"] = 7
    with pytest.raises(Refusal, match="/problem/classes"):
        import_version(zipped(manifest, arrays))
    manifest, arrays = parts(PUMPS)
    del manifest["report"]["expected"]["total"]
    with pytest.raises(Refusal, match="/report/expected/total"):
        import_version(zipped(manifest, arrays))
    with pytest.raises(Refusal, match="Upgrade"):
        import_version(zipped(manifest | {"format": FORMAT + 1, "new": 1}, arrays))


def npy(header, data=b""):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"fortran_order": False} | header)
    return file.getvalue() + data


def test_sizes_are_checked_before_anything_is_unpacked(monkeypatch):
    monkeypatch.setattr(bundles, "MAX_UNPACKED_BYTES", 2**20)
    manifest, arrays = parts(CHEST)
    large = zipped(manifest, arrays, zipfile.ZIP_DEFLATED, **{"rule_x.npy": bytes(2**24)})
    files = [
        (large, "unpacks to more"),
        (large.replace((2**24).to_bytes(4, "little"), (9).to_bytes(4, "little")), "damaged"),
        (zipped(manifest, arrays, zipfile.ZIP_BZIP2), "compressed"),
        (zipped(manifest, arrays, **{f"a{n}.npy": b"" for n in range(1000)}), "1,000 parts"),
        (zipped(manifest, arrays, **{"../x": b""}), "no export does"),
    ]
    for header in ({"descr": "<f8", "shape": (2**30,)}, {"descr": "|O", "shape": (1,)}):
        files.append((zipped(manifest, arrays, **{"rule_x.npy": npy(header, bytes(8))}), "damaged"))
    tracemalloc.start()
    try:
        for file, reason in files:
            with pytest.raises(Refusal, match=reason):
                import_version(file)
        assert tracemalloc.get_traced_memory()[1] < 2**21
    finally:
        tracemalloc.stop()
