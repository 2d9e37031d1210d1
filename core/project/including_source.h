#pragma once

#include <QStringList>

#include <functional>
#include <optional>
#include <stop_token>

/// A header is built through a source that includes it, so that it has that source's macros and template instances.
namespace warpdesk {

/// By the ending: .cuh, .h, .hpp, .inl and their kin.
[[nodiscard]] bool isHeaderPath(const QString& path);

/// Where a source's #include lines lead, besides the including file's own folder.
struct IncludeSearch {
    QStringList folders;
    QStringList preincluded;
};

/// The one of `sources` that includes `header`, directly or not. A source of the header's name is preferred, and then
/// the nearest. Conditions around an #include are not evaluated.
[[nodiscard]] std::optional<QString> sourceIncluding(const QString& header, QStringList sources,
                                                     const std::function<IncludeSearch(const QString&)>& searchOf,
                                                     const std::stop_token& stop = {});

/// The same with no database, among the .cu files of `projectFolder`. If that is empty, of the project around `header`.
[[nodiscard]] std::optional<QString> sourceIncluding(const QString& header, const QString& projectFolder,
                                                     const std::stop_token& stop = {});

} // namespace warpdesk
