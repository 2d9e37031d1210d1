#include "ui/workspace/kernel_names.h"

#include "core/base/demangle.h"

namespace warpdesk {

QString lastingName(const QStringList& symbols, const QString& symbol) {
    const QString plain = plainName(symbol);
    return findKernel(symbols, plain) == symbol ? plain : demangle(symbol);
}

QString lastingName(const Build& build, const QString& symbol) {
    return build.isPreview ? demangle(symbol) : lastingName(build.kernelNames(), symbol);
}

QStringList followRenames(const QStringList& before, const QStringList& now, QMap<QString, Tuning>& byKernel) {
    QStringList appeared = now;
    appeared.removeIf([&](const QString& symbol) { return before.contains(symbol); });
    const bool isRename = appeared.size() == 1 && before.size() == now.size();
    QStringList notes;
    for (const QString& name : byKernel.keys()) {
        if (findKernel(now, name))
            continue;
        const Tuning tuning = byKernel.take(name);
        if (const auto old = findKernel(before, name); isRename && old && !now.contains(*old)) {
            byKernel.insert(lastingName(now, appeared.first()), tuning);
            notes.append(fill("The tuning of %1 now belongs to %2: %3.", name, plainName(appeared.first()), tuning));
        } else {
            notes.append(fill("No single kernel is named %1 any more, so its tuning was dropped: %2.", name, tuning));
        }
    }
    return notes;
}

} // namespace warpdesk
