#include "core/project/header_index.h"

#include "core/project/project_files.h"

#include <QDir>

namespace warpdesk {

HeaderIndex::HeaderIndex(const QString& folder, const std::stop_token& stop) {
    if (folder.isEmpty())
        return;
    for (const QString& relative : listProjectFiles(folder, stop).paths) {
        paths_.append(folder + '/' + relative);
        byFileName_.insert(relative.sliced(relative.lastIndexOf('/') + 1), paths_.last());
    }
}

QStringList HeaderIndex::matches(const QString& name, const QString& includer) const {
    const QString ending = '/' + QDir::cleanPath(name);
    QStringList found = byFileName_.values(ending.section('/', -1));
    found.removeIf([&](const QString& path) { return !path.endsWith(ending); });
    found.sort();
    sortByNearness(found, includer);
    return found;
}

} // namespace warpdesk
