"""On a GPU of sm_90, prints cuda-gdb's value of each expression at each stop of kernels.cu:

    python record.py > cuda-gdb.tsv
"""

import re
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("kernels.cu")
STOP = re.compile(r"// stop (\d+) (\d+) (\d+): (.*)")


def output_of(command: list[str]) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=60).stdout


def kernel_of(line: int) -> str:
    """A function stands above the kernel that calls it."""
    lines = SOURCE.read_text().splitlines()
    opening = max(index for index in range(line) if not lines[index].startswith(" "))
    return next(text for text in lines[opening:] if text.startswith("KERNEL("))[len("KERNEL("):].split(")")[0]


def rows_at(program: Path, line: int, stop: re.Match[str]) -> list[str]:
    block, thread, visit, listed = stop.groups()
    expressions = listed.split("; ")
    commands = ["set breakpoint pending on", "set print repeats unlimited", "set print elements unlimited",
                f"tbreak {kernel_of(line)}", "run",
                f"break kernels.cu:{line} if blockIdx.x == {block} && threadIdx.x == {thread}",
                *["continue"] * int(visit), *[f"print {expression}" for expression in expressions]]
    output = output_of(["cuda-gdb", "-batch", *[f"-ex={command}" for command in commands], str(program)])
    values = re.findall(r"^\$\d+ = (.*)", output, re.MULTILINE)
    if len(values) != len(expressions):
        raise SystemExit(f"Line {line}:\n{output}")
    return [f"{line}\t{expression}\t{value}" for expression, value in zip(expressions, values)]


def main() -> None:
    stops = [(line, stop) for line, text in enumerate(SOURCE.read_text().splitlines(), 1) if (stop := STOP.search(text))]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "kernels")
        subprocess.run(["nvcc", "-G", "-g", "-arch=sm_90", SOURCE, "-o", program], check=True)
        card = output_of(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]).splitlines()[0]
        release = re.findall(r"\d+\.\d+", output_of(["nvcc", "--version"]))[0]
        print(f"Recorded on {card} with CUDA {release}.")
        for line, stop in stops:
            print("\n".join(rows_at(program, line, stop)), flush=True)


if __name__ == "__main__":
    main()
