#pragma once

#include "ui/workspace/builder.h"

#include <QPointer>

namespace warpdesk {

/// The state of a document that a result was made from.
struct Origin {
    QPointer<Document> document;
    quint64 revision = 0;

    [[nodiscard]] static Origin ofSubject(const Builder& builder) { return {builder.subject(), builder.revision()}; }
    [[nodiscard]] bool isSubjectOf(const Builder& builder) const {
        return document != nullptr && document == builder.subject();
    }
    [[nodiscard]] bool isCurrentIn(const Builder& builder) const {
        return isSubjectOf(builder) && revision == builder.revision();
    }
};

} // namespace warpdesk
