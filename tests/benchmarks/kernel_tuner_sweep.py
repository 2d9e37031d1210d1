#!/usr/bin/env python3
"""Tunes a templated matrix product with Kernel Tuner, for template-sweep-benchmark, which calls this.

Usage: kernel_tuner_sweep.py SOURCE SPACE.json. The space has "kernel", "side", "names" and "variants", a list of values
for those names. Among them are BM, BN and NUM_THREADS. The last line of the output is the result, as JSON.
"""

import json
import re
import sys
import time
from pathlib import Path
from typing import Any

import kernel_tuner
import numpy


def tune(source: str, space: dict[str, Any]) -> list[dict[str, Any]]:
    side: int = space["side"]
    # Kernel Tuner defines each name as a macro, which would break the template's own parameters.
    names = [f"tuned_{name}" for name in space["names"]]
    variants = {tuple(variant) for variant in space["variants"]}
    generator = numpy.random.default_rng(1)
    a, b = (generator.random((side, side), dtype=numpy.float32) for _ in range(2))
    arguments = [*[numpy.int32(side)] * 3, numpy.float32(1), a, b, numpy.float32(0), numpy.zeros_like(a)]

    def is_variant(values: dict[str, int]) -> bool:
        return tuple(values[name] for name in names) in variants

    results, _ = kernel_tuner.tune_kernel(
        f"{space['kernel']}<{','.join(names)}>", source, (side, side), arguments,
        {name: sorted({variant[index] for variant in variants}) for index, name in enumerate(names)},
        restrictions=is_variant, block_size_names=["tuned_NUM_THREADS"], grid_div_x=["tuned_BN"],
        grid_div_y=["tuned_BM"], answer=[*[None] * 7, a @ b], atol=1e-2, lang="cupy",
        compiler_options=["--std=c++17"], quiet=True)
    return [result for result in results if isinstance(result.get("time"), float)]


def main() -> None:
    # NVRTC, which Kernel Tuner compiles with, has none of the host's headers.
    source = "using uint = unsigned;\n" + re.sub(r"(?m)^#(include|pragma once).*", "", Path(sys.argv[1]).read_text())
    space = json.loads(Path(sys.argv[2]).read_text())
    start = time.monotonic()
    results = tune(source, space)
    best = min(results, key=lambda result: result["time"])
    print(json.dumps({"seconds": time.monotonic() - start, "verified": len(results),
                      "best": [best[f"tuned_{name}"] for name in space["names"]], "version": kernel_tuner.__version__}))


if __name__ == "__main__":
    main()
