#include "core/inspect/sass/sass_listing.h"

#include "core/base/demangle.h"
#include "core/inspect/sass/mix.h"
#include "core/inspect/sass/pressure.h"
#include "core/inspect/sass/sass_flow.h"

#include <algorithm>

namespace warpdesk {

const SassLine* SassListing::at(int line) const {
    return line >= 1 && line <= rows.size() && rows[line - 1].line ? &*rows[line - 1].line : nullptr;
}

SassListing listSass(const QList<const SassFunction*>& functions, const QHash<QString, QList<int>>& spillLines) {
    SassListing listing;
    for (const SassFunction* function : functions) {
        constexpr qsizetype longestName = 56;
        const QString name = plainName(function->name);
        listing.text += "// " + shortened(name, longestName).toUtf8() + '\n';
        listing.rows.emplace_back();
        if (name.size() > longestName)
            listing.wholeNames.insert(static_cast<int>(listing.rows.size()), name);
        if (const auto peak = registerPeak(*function);
            peak && function->lines[*peak].liveRegisters > listing.peakRegisters) {
            listing.peakRegisters = *function->lines[*peak].liveRegisters;
            listing.peakLine = static_cast<int>(listing.rows.size()) + *peak + 1;
        }
        const int firstLine = static_cast<int>(listing.rows.size()) + 1;
        listing.firstLines.insert(function->name, firstLine);
        for (const Arrow& branch : branchesOf(flowOf(*function)))
            listing.branches.append({firstLine + branch.from, firstLine + branch.to});
        const QList<int> spills = spillLines.value(function->name);
        for (int index = 0; const SassLine& line : function->lines) {
            const bool isLabel = line.kind == SassLine::Kind::Label;
            listing.text += (isLabel ? line.text + ":\n" : ' ' + line.text + '\n').toUtf8();
            listing.rows.append({line, std::ranges::binary_search(spills, index), function, index});
            ++index;
        }
        listing.instructions += instructionCount(*function);
    }
    listing.branches = inLanes(listing.branches);
    return listing;
}

} // namespace warpdesk
