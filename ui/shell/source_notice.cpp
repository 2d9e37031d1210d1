#include "ui/shell/source_notice.h"

#include "ui/theme/plain_text.h"

#include <QPushButton>

namespace warpdesk {

SourceNotice::SourceNotice(Workspace& workspace)
    : Notice(Severity::Note, "How the header is built"), choice_(workspace.builder.subjectChoice()),
      alone_(addButton("Build Alone", [this] { choice_.buildAlone(); })),
      through_(addButton("Build Through It", [this] { choice_.buildThroughSource(); })) {
    addButton("Open It", [this, &workspace] { workspace.documents.open(choice_.includingSource()); });
    for (const QPushButton* button : findChildren<QPushButton*>())
        connect(button, &QPushButton::clicked, this, &SourceNotice::answered);
    connect(&choice_, &SubjectChoice::changed, this, &SourceNotice::refresh);
}

void SourceNotice::refresh() {
    const QString source = choice_.includingSource();
    const QString name = source.section('/', -1);
    const bool isThrough = choice_.isThroughSource();
    alone_->setVisible(isThrough);
    through_->setVisible(!isThrough);
    setToolTip(plainToolTip(source));
    setText(source.isEmpty() ? QString()
            : isThrough      ? fill("Built through %1.", name)
                             : fill("Built alone. %1 includes it.", name));
}

} // namespace warpdesk
