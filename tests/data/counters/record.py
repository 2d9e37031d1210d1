#!/usr/bin/env python3
"""Profiles three kernels with `warpdesk-cli run --counters`, and holds its JSON against the pages of the same report.

Usage: record.py PATH/TO/warpdesk-cli FOLDER. Needs a GPU and ncu. It leaves the pages in FOLDER, as this folder has
them, and exits with 1 if a figure differs.
"""

import csv
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
ADVICE = "tests/data/advice/kernels.cu -DFOLLOWED=0 --block 32,8 --arg 2048 --arg f32[2048,2048]=random:1 " \
         "--arg f32[2048,2048]"
LAUNCHES = {
    "uncoalesced": f"{ADVICE} --kernel uncoalesced --grid 64,256",
    "conflicts": f"{ADVICE} --kernel conflicts --grid 64,64",
    "hgemm": "resources/examples/tensor_cores.cu --grid 64,64 --block 32 --arg 1024 --arg f16[1024,1024]=random:1 "
             "--arg f16[1024,1024]=random:2 --arg f32[1024,1024]",
}
# Ours, the label on ncu's page of details, and its unit in ours.
FIGURES = [("seconds", "Duration", 1e-9), ("compute", "Compute (SM) Throughput", 0.01),
           ("dram", "DRAM Throughput", 0.01), ("l1", "L1/TEX Cache Throughput", 0.01),
           ("l2", "L2 Cache Throughput", 0.01), ("l1Hits", "L1/TEX Hit Rate", 0.01), ("l2Hits", "L2 Hit Rate", 0.01),
           ("achievedOccupancy", "Achieved Occupancy", 0.01), ("waves", "Waves Per SM", 1),
           ("instructions", "Executed Instructions", 1)]
COLUMNS = [("samples", "# Samples"), ("instructions", "Instructions Executed"),
           ("sectors", "L2 Theoretical Sectors Global"), ("bankConflicts", "L1 Wavefronts Shared Excessive")]


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], cwd=ROOT, check=True, stdout=subprocess.PIPE,
                          text=True).stdout


def comparisons(counters: dict[str, Any], details: str, sass: str) -> list[tuple[str, float, float]]:
    shown = {row["Metric Name"]: row["Metric Value"] for row in csv.DictReader(details.splitlines())}
    pairs = [(key, counters["figures"][key], float(shown[label].replace(",", "")) * unit) for key, label, unit in FIGURES]
    rows = list(csv.DictReader(sass.splitlines()[1:len(counters["sass"]) + 2]))
    for ours, theirs in zip(counters["sass"], rows, strict=True):
        pairs += [(f"{key} of {ours['text']}", ours[key], float(theirs.get(title, "0").replace(",", "")))
                  for key, title in COLUMNS]
    return pairs


def main() -> int:
    folder = Path(sys.argv[2]).resolve()
    differences = 0
    for name, launch in LAUNCHES.items():
        report = folder / f"{name}.ncu-rep"
        reply = output_of(Path(sys.argv[1]).resolve(), "run", *launch.split(), "--report", report, "--json")
        form = ["ncu", "--import", report, "--csv", "--print-units", "base", "--print-kernel-base", "mangled", "--page"]
        pages = {"details": output_of(*form, "details"), "raw": output_of(*form, "raw"),
                 "sass": output_of(*form, "source", "--print-source", "sass")}
        for page, text in pages.items():
            (folder / f"{name}.{page}.csv").write_text(text)
        pairs = comparisons(json.loads(reply)["counters"][0], pages["details"], pages["sass"])
        wrong = [pair for pair in pairs if not math.isclose(pair[1], pair[2])]
        print(f"{name}: {len(pairs) - len(wrong)} of {len(pairs)} figures are equal", *wrong)
        differences += len(wrong)
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
