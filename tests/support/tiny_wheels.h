#pragma once

#include "core/arch/ptx_isa.h"
#include "core/toolchain/toolkit_fetch.h"
#include "tests/support/fixtures.h"

#include <QProcess>

namespace warpdesk::test {

/// A folder of wheels with the names of NVIDIA's for the newest release in the tables. They hold only a ptxas, which
/// is the installed one pretending to be that release.
struct TinyWheels {
    TinyWheels() {
        const QString ptxas = fill(R"(#!/bin/sh
case $1 in
--version) echo 'release %1, V%1.1' ;;
--list-version) echo %2 ;;
--help) exec '%3' --help ;;
*) sed -i 's/^.version .*/.version %4/' module.ptx && exec '%3' "$@" ;;
esac
)",
                                   release, ptx, realToolkit().ptxas, *realToolkit().newestPtx);
        const QString pack = R"(
import sys, zipfile
folder, release, ptxas, *names = sys.argv[1:]
for name in names:
    stem = f"{name.replace('-', '_')}-{release}.1"
    with zipfile.ZipFile(f"{folder}/{stem}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{stem}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {release}.1\n")
        wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{stem}.dist-info/RECORD", "")
        if name.endswith("nvcc"):
            program = zipfile.ZipInfo(f"nvidia/cu{release.split('.')[0]}/bin/ptxas")
            program.external_attr = 0o100755 << 16
            wheel.writestr(program, ptxas)
)";
        QProcess::execute("python3", QStringList{"-c", pack, files.path(), toString(release), ptxas} +
                                         planToolkitFetch(release, {}).value().wheels);
    }

    /// With these, pip looks nowhere else, and the toolkit goes into this folder.
    [[nodiscard]] QMap<QString, QString> variables() const {
        return {{"PIP_NO_INDEX", "1"}, {"PIP_FIND_LINKS", files.path()}, {"XDG_DATA_HOME", files.path("data")}};
    }

    [[nodiscard]] QString writeNewPtx() const {
        return files.write(
            "new.ptx",
            fill(".version %1\n.target sm_90\n.address_size 64\n.visible .entry k() { ret; }\n", ptx).toUtf8());
    }

    Version ptx = ptxIsas().last().version;
    Version release = *ptxIsas().last().firstCuda;
    Files files;
};

} // namespace warpdesk::test
