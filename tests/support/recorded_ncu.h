#pragma once

#include "core/os/command.h"
#include "tests/support/fixtures.h"
#include "tests/support/scoped_variable.h"

namespace warpdesk::test {

/// While this lives, `ncu` is a script that prints the pages in tests/data/counters. A report holds only their name.
class RecordedNcu {
public:
    RecordedNcu() : variable_("WARPDESK_NCU", files_.writeScript("ncu", script()).toUtf8()) {}

    /// From now on a profiled program runs, and gives that recording.
    void measure(const QByteArray& recording) const { files_.write("next", recording); }
    /// Or ncu says this, and writes no report.
    void refuse(const QByteArray& words) const { measure("==ERROR== " + words); }
    [[nodiscard]] QString report(const QByteArray& recording) const {
        return files_.write(recording + ".ncu-rep", recording);
    }

private:
    [[nodiscard]] QString script() const {
        constexpr auto text = R"~(
            case "$*" in
            *--export*)
                for program; do :; done
                "$program" >replies
                if grep -q == %2; then cp %2 ncu.log; else cp %2 launch.ncu-rep; fi ;;
            *"--page raw"*) cat %1/"$(cat "$4")".raw.csv ;;
            *cuda,sass*) cat %1/"$(cat "$4")".lines.csv ;;
            *) cat %1/"$(cat "$4")".sass.csv ;;
            esac)~";
        return fill(text, shellQuoted(sourcePath("tests/data/counters")), shellQuoted(files_.path("next")));
    }

    Files files_;
    ScopedVariable variable_;
};

} // namespace warpdesk::test
