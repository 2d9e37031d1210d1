#!/usr/bin/env python3
"""Holds the times of `warpdesk-cli run` against Nsight Compute's, and a large saxpy against the copy bandwidth.

Usage: run_timing.py PATH/TO/warpdesk-cli. Needs a GPU, nvcc and ncu. Exits with 1 when a target is missed.
"""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent.parent / "resources" / "examples"
ROUNDS = 7
LARGEST_DIFFERENCE = 0.03
LEAST_SHARE_OF_COPY = 0.9
SHORTEST_JUDGED = 100e-6


class Case(NamedTuple):
    title: str
    file: str
    flags: str
    arguments: str


def saxpy(count: int) -> Case:
    return Case(f"saxpy, {count >> 20} Mi", "saxpy.cu", f"--size {count} --block 256",
                f"{count} 2.5 f32[{count}]=random:1 f32[{count}]=random:2")


def sgemm(side: int) -> Case:
    return Case(f"sgemm, {side}", "sgemm.cu", f"--size {side},{side} --per-thread WORK,WORK --block 16,16",
                f"{side} f32[{side},{side}]=random:1 f32[{side},{side}]=random:2 f32[{side},{side}]=zeros")


LARGE_SAXPY = saxpy(1 << 28)
# One float for each thread does not keep every card's memory busy, so the best of these is held against the copy.
BANDWIDTH_CASES = [
    LARGE_SAXPY._replace(title="saxpy.cu, blocks of 256"),
    LARGE_SAXPY._replace(title="saxpy.cu, blocks of 512", flags=f"--size {1 << 28} --block 512"),
    LARGE_SAXPY._replace(title="saxpy_wide.cu", file=str(HERE / "saxpy_wide.cu"),
                         flags=f"--size {1 << 28} --per-thread 4 --block 256"),
]
# In the order in which run_timing_host.cu launches them.
CASES = [
    saxpy(28 << 20),
    LARGE_SAXPY,
    Case("sum, 64 Mi", "reduction.cu", "--grid 1024 --block 256", f"f32[{1 << 26}]=random:1 f32[1]=zeros {1 << 26}"),
    Case("transpose, 8192", "transpose.cu", "--kernel transpose<1> --size 8192,8192 --block 32,32",
         "f32[8192,8192]=random:1 f32[8192,8192]=zeros 8192"),
    sgemm(1024),
    sgemm(2048),
    Case("hgemm, 2048", "tensor_cores.cu", "--grid 128,128 --block 32",
         "2048 f16[2048,2048]=random:1 f16[2048,2048]=random:2 f32[2048,2048]=zeros"),
]


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def run_in_warpdesk(program: str, case: Case) -> dict[str, Any]:
    arguments = [word for argument in case.arguments.split() for word in ("--arg", argument)]
    report: dict[str, Any] = json.loads(
        output_of([program, "run", str(EXAMPLES / case.file), "--device", "cuda:0", "--json", *case.flags.split(),
                   *arguments]))
    return report


def profiler_seconds(host: str, cache_control: str) -> list[list[float]]:
    """For each case, one time from each round."""
    lines = output_of(["ncu", "--clock-control", "none", "--cache-control", cache_control, "--csv", "--print-units",
                       "base", "--metrics", "gpu__time_duration.sum", "--kernel-name",
                       "regex:saxpy|sum|transpose|gemm", host]).splitlines()
    rows = csv.DictReader(line for line in lines if line.startswith('"'))
    seconds = [float(row["Metric Value"].replace(",", "")) * 1e-9 for row in rows][1::2]
    if len(seconds) != len(CASES) * ROUNDS:
        sys.exit(f"ncu measured {len(seconds)} pairs of launches, not {len(CASES) * ROUNDS}.")
    return [seconds[index::len(CASES)] for index in range(len(CASES))]


def main(program: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        host = f"{folder}/host"
        output_of(["nvcc", "-arch=native", "-lineinfo", f"-DROUNDS={ROUNDS}", str(HERE / "run_timing_host.cu"), "-o",
                   host])
        copy_bandwidth = float(output_of([host]).split()[1])
        profiled = {"cold": profiler_seconds(host, "all"), "warm": profiler_seconds(host, "none")}
    reports = [run_in_warpdesk(program, case) for case in CASES]

    print(f"{reports[0]['launch']['deviceName']}\n{'kernel':18}{'cache':6}{'ours µs':>10}{'ncu µs':>10}{'difference':>12}")
    largest = 0.0
    for index, case in enumerate(CASES):
        for cache, seconds in profiled.items():
            ours, theirs = reports[index]["timing"][cache]["medianSeconds"], statistics.median(seconds[index])
            print(f"{case.title:18}{cache:6}{ours * 1e6:10.1f}{theirs * 1e6:10.1f}{ours / theirs - 1:+12.1%}"
                  f"   ncu from {min(seconds[index]) * 1e6:.1f} to {max(seconds[index]) * 1e6:.1f}")
            if theirs >= SHORTEST_JUDGED:
                largest = max(largest, abs(ours / theirs - 1))
    print(f"The largest difference is {largest:.1%} (target: at most {LARGEST_DIFFERENCE:.0%}).")

    print(f"A copy moves {copy_bandwidth / 1e9:.0f} GB/s (target for a saxpy: {LEAST_SHARE_OF_COPY:.0%} of that).")
    bandwidths = [run_in_warpdesk(program, case)["timing"]["bytesPerSecond"] for case in BANDWIDTH_CASES]
    for case, bandwidth in zip(BANDWIDTH_CASES, bandwidths):
        print(f"{case.title:26}{bandwidth / 1e9:6.0f} GB/s{bandwidth / copy_bandwidth:8.1%}")
    return largest <= LARGEST_DIFFERENCE and max(bandwidths) >= LEAST_SHARE_OF_COPY * copy_bandwidth


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(0 if main(sys.argv[1]) else 1)
