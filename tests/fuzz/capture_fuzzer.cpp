#include "core/capture/capture.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/scratch_file.h"

namespace warpdesk::fuzz {

void tryInput(const QByteArray& input) {
    const Result<Capture> capture = readCapture(fileHolding("launch.wdcapture", input));
    if (!capture)
        return;
    Q_ASSERT(capture->grid.volume() > 0 && capture->block.volume() > 0);
    std::ignore = toString(capture->architecture);
    for (const PassedTensorMap& passed : capture->tensorMaps)
        std::ignore = passed.placedIn(capture->parameters[passed.parameter]).check();
}

} // namespace warpdesk::fuzz
