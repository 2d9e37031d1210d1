#include "core/ptx/header.h"

#include "core/base/format.h"

namespace warpdesk::ptx {

QList<Edit> addHeader(const Module& module, const Version& version, Architecture target, Platform platform) {
    QString header = fill(".version %1\n.target %2\n", version, target);
    if (!module.header.addressSize && version >= Version(2, 3))
        header += fill(".address_size %1\n", addressSize(platform));
    return {{{}, header.toUtf8().replace('\n', lineEndOf(module.text))}};
}

QList<Edit> changeHeader(const Module& module, const std::optional<Version>& version,
                         std::optional<Architecture> target) {
    QList<Edit> edits;
    if (version && !module.header.versionSpan.isEmpty())
        edits.append({module.header.versionSpan, toString(*version).toUtf8()});
    if (target && !module.header.targetSpan.isEmpty())
        edits.append({module.header.targetSpan, toString(*target).toUtf8()});
    return edits;
}

} // namespace warpdesk::ptx
