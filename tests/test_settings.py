import re
from pathlib import Path

import pytest

from asknext import settings as module
from asknext.settings import Settings, usable_memory


def test_the_manual_lists_every_setting_with_its_default():
    manual = (Path(__file__).parents[1] / "docs/operations.md").read_text()
    rows = dict(re.findall(r"^\| `ASKNEXT_(\w+)` \| (.*?) \|", manual, re.MULTILINE))
    assert {name.lower() for name in rows} == set(Settings.model_fields)
    for name, field in Settings.model_fields.items():
        if field.default_factory is None and field.default is not None:
            documented = Settings(**{name: rows[name.upper()].strip("`")})
            assert getattr(documented, name) == field.default, name


@pytest.mark.parametrize(("limit", "binds"), [("1048576\n", True), ("max\n", False)])
def test_a_container_limit_bounds_the_memory(tmp_path, monkeypatch, limit, binds):
    (tmp_path / "memory.max").write_text(limit)
    monkeypatch.setattr(module, "CGROUP_MEMORY_LIMITS", [tmp_path / "memory.max"])
    assert (usable_memory() == 2**20) == binds


def test_job_slots_share_the_memory_unless_it_is_set():
    assert Settings(job_slots=4, job_memory=None).memory_per_job * 4 < usable_memory()
    assert Settings(job_memory="2GiB").memory_per_job == 2**31


def test_the_data_folder_is_private(tmp_path):
    folder = Settings(data_dir=tmp_path / "new").data_file("any").parent
    assert folder.stat().st_mode & 0o777 == 0o700
