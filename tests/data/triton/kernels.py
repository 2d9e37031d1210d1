"""Products and attention for the emulator's tests. With Triton 3.6, and no GPU, this writes their PTX:

    python kernels.py FOLDER [NAME...]

The first line of each file gives its warps and its bytes of shared memory.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def product(a, b, c, size, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr, TRANSPOSED: tl.constexpr):
    rows = tl.program_id(0) * BM + tl.arange(0, BM)
    columns = tl.program_id(1) * BN + tl.arange(0, BN)
    terms = tl.arange(0, BK)
    total = tl.zeros((BM, BN), tl.float32)
    for first in range(0, size, BK):
        left = tl.load(a + rows[:, None] * size + (first + terms)[None, :])
        if TRANSPOSED:
            right = tl.load(b + columns[None, :] * size + (first + terms)[:, None])
        else:
            right = tl.load(b + (first + terms)[:, None] * size + columns[None, :])
        total = tl.dot(left, right, total)
    tl.store(c + rows[:, None] * size + columns[None, :], total)


@triton.jit
def boxed_product(a, b, c, size, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr, SPECIALISED: tl.constexpr):
    """B is transposed. The kernel makes its own tensor maps."""
    left = tl.make_tensor_descriptor(a, [size, size], [size, 1], [BM, BK])
    right = tl.make_tensor_descriptor(b, [size, size], [size, 1], [BN, BK])
    result = tl.make_tensor_descriptor(c, [size, size], [size, 1], [BM, BN])
    row = tl.program_id(0) * BM
    column = tl.program_id(1) * BN
    total = tl.zeros((BM, BN), tl.float32)
    for first in tl.range(0, size, BK, warp_specialize=SPECIALISED):
        total = tl.dot(left.load([row, first]), right.load([column, first]).T, total)
    result.store([row, column], total)


@triton.jit
def attention(q, k, v, out, size, BM: tl.constexpr, BN: tl.constexpr, WIDTH: tl.constexpr, BOXED: tl.constexpr,
              SPECIALISED: tl.constexpr):
    """Causal, for one head."""
    row = tl.program_id(0) * BM
    rows = row + tl.arange(0, BM)
    features = tl.arange(0, WIDTH)
    if BOXED:
        queries = tl.make_tensor_descriptor(q, [size, WIDTH], [WIDTH, 1], [BM, WIDTH]).load([row, 0])
        key_map = tl.make_tensor_descriptor(k, [size, WIDTH], [WIDTH, 1], [BN, WIDTH])
        value_map = tl.make_tensor_descriptor(v, [size, WIDTH], [WIDTH, 1], [BN, WIDTH])
    else:
        queries = tl.load(q + rows[:, None] * WIDTH + features[None, :])
    largest = tl.full((BM,), -1e30, tl.float32)
    weight = tl.zeros((BM,), tl.float32)
    total = tl.zeros((BM, WIDTH), tl.float32)
    for first in tl.range(0, row + BM, BN, warp_specialize=SPECIALISED):
        columns = first + tl.arange(0, BN)
        if BOXED:
            keys = key_map.load([first, 0]).T
        else:
            keys = tl.load(k + columns[None, :] * WIDTH + features[:, None])
        scores = tl.dot(queries, keys) * 0.125 + tl.where(rows[:, None] >= columns[None, :], 0.0, -1e6)
        new_largest = tl.maximum(largest, tl.max(scores, 1))
        shares = tl.exp2(scores - new_largest[:, None])
        fade = tl.exp2(largest - new_largest)
        if BOXED:
            values = value_map.load([first, 0])
        else:
            values = tl.load(v + columns[:, None] * WIDTH + features[None, :])
        total = tl.dot(shares.to(values.dtype), values, total * fade[:, None])
        weight = weight * fade + tl.sum(shares, 1)
        largest = new_largest
    tl.store(out + rows[:, None] * WIDTH + features[None, :], total / weight[:, None])


@triton.jit
def scaled_product(a, b, a_scales, b_scales, c, size, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr,
                   FORMAT: tl.constexpr, PER_BYTE: tl.constexpr):
    """B is transposed, and each 32 terms share a scale."""
    rows = tl.program_id(0) * BM + tl.arange(0, BM)
    columns = tl.program_id(1) * BN + tl.arange(0, BN)
    total = tl.zeros((BM, BN), tl.float32)
    for first in range(0, size, BK):
        places = first // PER_BYTE + tl.arange(0, BK // PER_BYTE)
        groups = first // 32 + tl.arange(0, BK // 32)
        total = tl.dot_scaled(tl.load(a + rows[:, None] * (size // PER_BYTE) + places[None, :]),
                              tl.load(a_scales + rows[:, None] * (size // 32) + groups[None, :]), FORMAT,
                              tl.load(b + columns[None, :] * (size // PER_BYTE) + places[:, None]),
                              tl.load(b_scales + columns[:, None] * (size // 32) + groups[None, :]), FORMAT, total)
    tl.store(c + rows[:, None] * size + columns[None, :], total)


class Variant(NamedTuple):
    kernel: triton.JITFunction
    pointees: list[str]
    constants: list[int | bool | str]
    warps: int = 4
    blocks: int = 1


def variants(target: int) -> dict[str, Variant]:
    found: dict[str, Variant] = {}
    for name, element, depth in [("f16", "fp16", 64), ("tf32", "fp32", 32), ("fp8", "fp8e4nv", 128)]:
        types = [element, element, "fp32"]
        found[f"product_{name}"] = Variant(product, types, [64, 64, depth, False])
        found[f"transposed_{name}"] = Variant(product, types, [128, 128, depth, True], warps=8)
        found[f"boxed_{name}"] = Variant(boxed_product, types, [128, 64, depth, False])
        found[f"specialised_{name}"] = Variant(boxed_product, types, [128, 64, depth, True])
    found["clustered_f16"] = Variant(product, ["fp16", "fp16", "fp32"], [256, 128, 64, True], blocks=2)
    types = ["fp16", "fp16", "fp16", "fp32"]
    found["attention"] = Variant(attention, types, [64, 32, 32, False, False])
    found["attention_boxed"] = Variant(attention, types, [128, 64, 64, True, False])
    found["attention_specialised"] = Variant(attention, types, [128, 64, 64, True, True])
    if target > 90:
        found["scaled_fp8"] = Variant(scaled_product, ["fp8e4nv"] * 2 + ["u8", "u8", "fp32"], [128, 128, 128, "e4m3", 1])
        found["scaled_fp4"] = Variant(scaled_product, ["u8"] * 4 + ["fp32"], [128, 128, 128, "e2m1", 2])
    return {f"{name}_sm{target}": variant for name, variant in found.items() if target < 120 or "scaled" in name}


def ptx_of(variant: Variant, target: int) -> str:
    types = [f"*{pointee}" for pointee in variant.pointees] + ["i32"]
    names = variant.kernel.arg_names
    source = ASTSource(variant.kernel, dict(zip(names, types + ["constexpr"] * len(variant.constants))),
                       dict(zip(names[len(types):], variant.constants)),
                       {(index,): [["tt.divisibility", 16]] for index in range(len(types))})
    triton.knobs.compilation.disable_line_info = True
    built = triton.compile(source, GPUTarget("cuda", target, 32), {"num_warps": variant.warps, "num_ctas": variant.blocks})
    lines = [" ".join(line.split("//")[0].split()) for line in built.asm["ptx"].splitlines()]
    return "\n".join([f"// {built.metadata.num_warps} warps, {built.metadata.shared} bytes", *filter(None, lines), ""])


def main(folder: str, *wanted: str) -> None:
    for target in [90, 100, 120]:
        for name, variant in variants(target).items():
            if name in wanted or not wanted:
                Path(folder, f"{name}.ptx").write_text(ptx_of(variant, target))


if __name__ == "__main__":
    main(*sys.argv[1:])
