"""What earlier programs stored still opens, whole, and gives the replies that it gave."""

import hashlib
import json
import lzma

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, NullPool, create_engine, func, insert, select

from asknext.formats.lineage import problem_sha256
from asknext.formats.versions import FORMAT
from asknext.store.database import Database
from asknext.store.migrate import SCRIPTS
from tests.stored.make import HERE, exchange, pumps_csv

# A new format fails here until its folder has been made.
FOLDERS = [HERE / f"format-{number}" for number in range(1, FORMAT + 1)]
pytestmark = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


@pytest.fixture
def database_url(new_database):
    with new_database() as empty:
        yield empty


@pytest.fixture
def settings(settings, folder, tmp_path):
    """The stored database is in place before the service starts, and so migrates it."""
    stored = lzma.decompress((folder / "asknext.db.xz").read_bytes())
    if settings.database_url is None:
        settings.data_file("asknext.db").write_bytes(stored)
    else:
        (tmp_path / "stored.db").write_bytes(stored)
        source = create_engine(f"sqlite:///{tmp_path}/stored.db", poolclass=NullPool)
        target = Database(settings)
        with source.connect() as reading, target.write() as writing:
            copy_to_postgresql(reading, writing)
        target.close()
    return settings


def copy_to_postgresql(source, target):
    config = Config(attributes={"connection": target})
    config.set_main_option("script_location", str(SCRIPTS))
    command.upgrade(config, source.exec_driver_sql("SELECT * FROM alembic_version").scalar())
    tables = MetaData()
    tables.reflect(target)
    for table in tables.sorted_tables:
        target.execute(table.delete())
        if rows := source.execute(select(table)).mappings().all():
            target.execute(insert(table), rows)
            if "serial" in table.c:
                sequence = func.pg_get_serial_sequence(table.name, "serial")
                target.execute(select(func.setval(sequence, func.max(table.c.serial))))


def recorded(folder):
    return json.loads(lzma.decompress((folder / "replies.json.xz").read_bytes()))


def assert_holds(now, then, place):
    """A reply may have gained fields since."""
    if isinstance(then, dict):
        for name in then:
            assert_holds(now[name], then[name], (*place, name))
    elif isinstance(then, list):
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, (*place, index))
    else:
        assert now == (pytest.approx(then, rel=1e-9) if type(then) is float else then), place


def test_a_stored_database_gives_the_replies_that_it_gave(api, folder):
    for then in recorded(folder):
        assert_holds(exchange(api, then["path"], then["request"]), then, (then["path"],))


def test_a_stored_database_takes_new_work(api, folder):
    assert api.build("chest") == 4
    assert api.fetch("/v1/models/chest")["aliases"] == {"live": 1, "next": 3}
    dataset = api.fetch("/v1/models/pumps/versions/1")["dataset"]
    assert api.evaluate(dataset, model="pumps")["status"] == "succeeded"


def test_a_stored_export_gives_the_replies_that_its_version_gave(api, folder):
    copies = {}
    for file in folder.glob("*.zip"):
        response = api.post(f"/v1/models/{file.stem}/imports", content=file.read_bytes())
        copies[file.stem] = response.raise_for_status().json()
    classified = set()
    for then in recorded(folder):
        if then["path"].endswith("/classify"):
            name = f"{then['path'].split('/')[3]}-{then['request']['version']}"
            now = exchange(api, f"/v1/models/{name}/classify", then["request"] | {"version": 1})
            assert_holds(now["reply"], then["reply"] | {"model": name, "version": 1}, (name,))
            classified.add(name)
    assert classified == copies.keys()
    for name, copy in copies.items():
        original = api.fetch("/v1/models/{}/versions/{}".format(*name.split("-")))
        assert (copy["problem"], copy["report"]) == (original["problem"], original["report"])


def test_stored_versions_can_be_searched_and_their_aliases_rolled_back(api, folder):
    def found(**query):
        return [(v["model"], v["version"]) for v in api.fetch("/v1/versions", **query)["items"]]

    assert found(q="PREMIÈRE") == found(tag="team=triage") == found(tag="team") == [("chest", 1)]
    pumps = api.fetch("/v1/models/pumps/versions/1")
    assert found(dataset=pumps["dataset"], method="auto") == [("pumps", 1)]
    of_its_data = found(dataset=pumps["dataset"])
    assert found(data_sha256=hashlib.sha256(pumps_csv()).hexdigest()) == of_its_data
    assert found(problem_sha256=problem_sha256(pumps["problem"])) == of_its_data
    assert [model["name"] for model in api.fetch("/v1/models", q="gauss")["items"]] == ["gaussians"]
    moves = api.fetch("/v1/models/chest/aliases/live/history")["items"]
    assert [(move["previous"], move["version"]) for move in moves] == [(3, 1), (1, 3), (None, 1)]
    assert api.post("/v1/models/chest/aliases/live/rollback").json()["version"] == 3
