#include "core/inspect/sass/mix.h"
#include "core/inspect/sass/pressure.h"
#include "core/inspect/sass/sass_flow.h"
#include "core/inspect/sass/sass_text.h"
#include "core/inspect/sass/waits.h"
#include "tests/fuzz/fuzzer.h"

namespace warpdesk::fuzz {

/// The input is nvdisasm's two listings, with a form feed between them. Without one, it serves as both.
void tryInput(const QByteArray& input) {
    const qsizetype divide = input.indexOf('\f');
    const Disassembly disassembly = parseDisassembly(divide < 0 ? input : input.first(divide), input.mid(divide + 1));
    std::ignore = renderSass(disassembly);
    for (const SassFunction& function : disassembly.functions) {
        std::ignore = instructionMix(function);
        std::ignore = loopsOf(flowOf(function));
        std::ignore = describeSchedule(static_cast<int>(function.lines.size() / 2), function);
        std::ignore = registerPeak(function);
        std::ignore = peakRegistersByLine(function, function.lines.value(0).origin.value(0).file);
    }
}

} // namespace warpdesk::fuzz
