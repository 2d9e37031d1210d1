import triton
import triton.language as tl


@triton.jit
def row_sum(x, sums, n, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    columns = tl.arange(0, BLOCK)
    values = tl.load(x + row * n + columns, mask=columns < n, other=0.0)
    tl.store(sums + row, tl.sum(values))
