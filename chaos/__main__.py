"""python -m chaos {sqlite,postgresql}. docs/operations.md says what it does and shows."""

import random
import secrets
import shutil
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import click

from chaos.callers import Caller, submit_build, submit_case_model, update_cases
from chaos.checks import check_builds, check_cases
from chaos.cluster import Broken, Cluster, wait_until
from chaos.postgresql import PostgreSQL, own_postgresql

CASE_CALLERS = 2
OUTAGE_SECONDS = 2
MOST_SECONDS_BEFORE_A_KILL = 0.6


@click.command()
@click.argument("database", type=click.Choice(["sqlite", "postgresql"]))
@click.option("--builds", type=click.IntRange(1), default=200, show_default=True)
@click.option("--kills", type=click.IntRange(1), default=50, show_default=True)
@click.option("--lease", default=10.0, show_default=True, help="ASKNEXT_LEASE_SECONDS.")
@click.option("--seed", default=0, show_default=True, help="Chooses victims and moments.")
def main(database: str, builds: int, kills: int, lease: float, seed: int) -> None:
    """Build and update cases on two web servers and three workers, while killing them."""
    folder, key = Path(mkdtemp(prefix="asknext-chaos-")), secrets.token_urlsafe()
    settings = {"data_dir": str(folder / "data"), "admin_key": key, "lease_seconds": str(lease)}
    started = time.monotonic()
    try:
        with ExitStack() as stack:
            server = stack.enter_context(own_postgresql()) if database == "postgresql" else None
            settings["database_url"] = server.url if server else ""
            cluster = stack.enter_context(closing(Cluster(folder, settings)))
            pool = stack.enter_context(ThreadPoolExecutor(CASE_CALLERS + 8))
            caller = Caller(cluster.addresses, key)
            stack.callback(caller.closed.set)
            Trial(cluster, server, caller, pool, random.Random(seed)).run(builds, kills)
    except Broken as broken:
        raise click.ClickException(f"{broken}\nThe logs are in {folder}.") from None
    shutil.rmtree(folder)
    click.echo(f"Passed on {database} in {time.monotonic() - started:.0f} s.")


@dataclass
class Trial:
    cluster: Cluster
    server: PostgreSQL | None
    caller: Caller
    pool: ThreadPoolExecutor
    generator: random.Random

    def run(self, builds: int, kills: int) -> None:
        cluster, caller, pool = self.cluster, self.caller, self.pool
        wait_until(cluster.is_whole, "all had started")
        self._await_builds([submit_case_model(caller)])
        stop = threading.Event()
        cases = [pool.submit(update_cases, caller, str(n), stop) for n in range(CASE_CALLERS)]

        submissions, killed = [], Counter()
        for turn in range(kills):
            restarts = self.server is not None and turn == kills // 2
            # A command that starts while the database is away says so and ends.
            wait_until(cluster.is_whole if restarts else cluster.can_work, "work could go on")
            for number in range(turn * builds // kills, (turn + 1) * builds // kills):
                submissions.append(pool.submit(submit_build, caller, number))
            time.sleep(self.generator.uniform(0, MOST_SECONDS_BEFORE_A_KILL))
            if restarts:
                self._restart_database()
            while (victim := cluster.kill_at_random(self.generator)) is None:
                pass
            killed[victim] += 1
        click.echo(f"{killed.total()} times kill -9: {_tallied(killed)}.")

        wait_until(cluster.is_whole, "all had started again")
        accepted = [submission.result() for submission in submissions]
        self._await_builds(accepted)
        stop.set()
        acknowledged = {case: values for each in cases for case, values in each.result().items()}
        click.echo(f"Requests sent again: {_tallied(Counter(caller.setbacks)) or 'none'}.")
        click.echo(check_builds(caller, accepted))
        click.echo(check_cases(caller, acknowledged))
        cluster.stop()
        click.echo("SIGTERM then left no process behind.")

    def _restart_database(self) -> None:
        before = self.caller.setbacks.count("503")
        self.server.crash()
        wait_until(lambda: self.caller.setbacks.count("503") > before, "a caller got 503", 60)
        time.sleep(OUTAGE_SECONDS)
        self.server.start()
        click.echo("PostgreSQL was stopped without a checkpoint, and started again.")

    def _await_builds(self, builds: list[str]) -> None:
        for build in builds:
            wait_until(
                lambda path=f"/builds/{build}": self.caller.call("GET", path)["finished_at"],
                f"build {build} had ended",
            )


def _tallied(counts: Counter[str]) -> str:
    return "; ".join(f"{what}, {number}" for what, number in counts.most_common())


main(prog_name="python -m chaos")
