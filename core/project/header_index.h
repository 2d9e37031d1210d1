#pragma once

#include <QMultiHash>
#include <QStringList>

#include <stop_token>

namespace warpdesk {

/// A project's files, by the names under which an #include could reach them.
class HeaderIndex {
public:
    /// With an empty `folder` it holds nothing.
    HeaderIndex(const QString& folder, const std::stop_token& stop);

    /// The files whose paths end in `name`, those nearest to `includer` first.
    [[nodiscard]] QStringList matches(const QString& name, const QString& includer) const;
    /// Absolute.
    [[nodiscard]] const QStringList& paths() const { return paths_; }

private:
    QStringList paths_;
    QMultiHash<QString, QString> byFileName_;
};

} // namespace warpdesk
