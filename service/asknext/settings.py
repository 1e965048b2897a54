"""Every setting, read from ASKNEXT_* environment variables."""

import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import ByteSize, Field, PositiveFloat, PositiveInt, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

CGROUP_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
SHARE_OF_MEMORY_FOR_JOBS = 0.75

Bytes = Annotated[ByteSize, Field(gt=0)]


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def usable_memory() -> int:
    """The machine's memory, or its container's limit if that is lower."""
    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    limits = [path.read_text().strip() for path in map(Path, CGROUP_MEMORY_LIMITS) if path.exists()]
    return min([physical, *(int(limit) for limit in limits if limit != "max")])


class Settings(BaseSettings):
    """docs/operations.md says what each one does."""

    model_config = SettingsConfigDict(env_prefix="ASKNEXT_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Path("asknext-data")
    database_url: SecretStr | None = None
    admin_key: SecretStr | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["auto", "json", "text"] = "auto"

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: PositiveInt = 2
    threads: PositiveInt = 8
    model_cache: Bytes = ByteSize(512 * 2**20)

    job_slots: PositiveInt = 2
    job_threads: PositiveInt = Field(default_factory=usable_cores)
    job_memory: Bytes | None = None
    lease_seconds: PositiveFloat = Field(10, ge=1)
    max_attempts: PositiveInt = 5
    max_queued: PositiveInt = 1000
    heartbeat_file: Path | None = None
    case_retention_days: PositiveFloat | None = None

    @field_validator("admin_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not all("!" <= character <= "~" for character in key.get_secret_value()):
            raise ValueError("use only ASCII letters, digits and punctuation")
        return key

    @property
    def memory_per_job(self) -> int:
        return self.job_memory or int(usable_memory() * SHARE_OF_MEMORY_FOR_JOBS / self.job_slots)

    def data_file(self, name: str) -> Path:
        """A path in the data folder, which is made if need be."""
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.data_dir.resolve() / name
