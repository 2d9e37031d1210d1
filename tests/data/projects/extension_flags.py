"""Builds with "-DDOC" through torch.utils.cpp_extension."""
parser.add_argument("-w", "--flags")
def nvcc_flags():
    found = ["-DALWAYS", "-Xptxas -O2", "-maxrregcount", "64"]  # "-DCOMMENT"
    found.append("-DMAYBE" if debug else "")
    found += ["-G"] if debug else []
    if fast:
        found.append("--use_fast_math")
    found.append(f"-DTILE={tile}")
    found += ["-DSIZE=" + size, f"-I{root}/include", "-gencode", "arch=compute_80,code=sm_80", '-DLAST']
    return found
if not skip:
    extensions = [
        CUDAExtension(name="pkg.other", sources=["csrc/other.cu"], extra_compile_args={"nvcc": ["-DOTHER"]}),
        CUDAExtension(name="pkg._C", sources=glob("csrc/ops/*.cu"), define_macros=[("N", "4"), ("BARE", None)],
                      extra_compile_args={"cxx": ["-DHOST"], "nvcc": nvcc_flags() + ["-DOWN"]})]
