"""Writes the files beside it. The committed ones are from NumPy 2.4.6."""

from pathlib import Path

import numpy as np

FOLDER: Path = Path(__file__).parent


def save(name: str, array: np.ndarray, version: int = 1) -> None:
    with open(FOLDER / f"{name}.npy", "wb") as file:
        np.lib.format.write_array(file, array, version=(version, 0))


cube: np.ndarray = np.arange(24).reshape(2, 3, 4)
for code in ("i1", "u2", "i8", "f2", "f4"):
    save(code, cube.astype(code))
save("version2", cube.astype("f4"), 2)
save("version3", cube.astype("f4"), 3)
save("fortran", np.asfortranarray(cube.astype("i4")))
save("big-endian", np.asfortranarray(cube.astype(">f8")))
save("vector", np.array([1.5, np.nan, -np.inf], "f4"))
save("scalar", np.array(7.0))
save("empty", np.zeros((0, 3), "f4"))
save("bool", np.array([True, False, True]))
save("complex", np.zeros(2, "c8"))
save("records", np.zeros(2, [("x", "f4"), ("y", "i4")]))
save("text", np.array(["ab"]))
np.savez(FOLDER / "archive.npz", np.zeros(1))
