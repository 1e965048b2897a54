"""The server's processor time for each kind of request, beside bare Flask, MLServer and MLflow."""

import os
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice

from benchmarks.load import replanning, tables, workloads
from benchmarks.load.meter import Meter, Request
from benchmarks.load.workloads import Workload
from benchmarks.printing import Conditions
from benchmarks.serving import Service, warm_service


def run(options: Namespace, conditions: Conditions) -> None:
    started = time.perf_counter()
    with ExitStack() as stack:
        service = stack.enter_context(warm_service(workers="1"))
        loads = list(_workloads(stack, service, options))
        lookups = workloads.alias_lookups(stack, service) if "aliases" in options.only else []
        streams = replanning.streams(service) if "replanned" in options.only else {}
        print(f"Ready after {time.perf_counter() - started:.0f} s.")
        planned = _measure(loads + lookups, service, streams, options)
    tables.print_means(loads + lookups, options.connections, conditions)
    if lookups:
        tables.print_lookups(lookups, conditions)
    if planned:
        tables.print_replanned(planned, tables.mean_cpu(loads[0]), conditions)
    print(f"\nThe run took {time.perf_counter() - started:.0f} s.")


def _workloads(stack: ExitStack, service: Service, options: Namespace) -> Iterator[Workload]:
    yield workloads.bare_flask(stack)
    if "tree" in options.only:
        yield from workloads.on_tree(service, options.models)
    if "peers" in options.only:
        yield from workloads.model_servers(stack)
    if "cases" in options.only:
        yield workloads.stored_steps(service, "SQLite")
        if options.postgresql:
            other = stack.enter_context(workloads.service_on_postgresql(options.postgresql))
            yield workloads.stored_steps(other, "PostgreSQL")
        else:
            print("Leaving out PostgreSQL, which needs --postgresql.")


def _measure(
    loads: list[Workload],
    service: Service,
    streams: dict[tuple[str, str], Iterator[Request]],
    options: Namespace,
) -> dict[tuple[str, str], list[float]]:
    """Every round visits every workload, so that a slow spell of the machine falls on all alike."""
    cores = sorted(os.sched_getaffinity(0))
    meters = {server: Meter(server) for server in {service, *(load.server for load in loads)}}
    for meter in meters.values():
        meter.pin(cores[-1])
    os.sched_setaffinity(0, {cores[0]})
    planned = defaultdict(list)
    try:
        for load in loads:
            meters[load.server].block(load.requests(options.requests // 2), options.connections)
        for _ in range(options.rounds):
            for connections in {1, options.connections}:
                for load in loads:
                    block = meters[load.server].block(load.requests(options.requests), connections)
                    if odd := [reply for reply in block.replies if load.expected not in reply]:
                        raise RuntimeError(f"{load.name} had an unexpected reply: {odd[0]}")
                    load.blocks.setdefault(connections, []).append(block)
            for cell, stream in streams.items():
                steps = meters[service].each(list(islice(stream, options.steps)))
                # By chance, some follow the tree.
                planned[cell] += [cpu for cpu, reply in steps if b'"plan":"replanned"' in reply]
    finally:
        os.sched_setaffinity(0, cores)
    return planned
