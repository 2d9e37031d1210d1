#include "ui/debug/trace_panel.h"

#include "ui/debug/debug_words.h"
#include "ui/theme/plain_text.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/table.h"
#include "ui/workspace/debugging.h"

#include <QBoxLayout>

namespace warpdesk {
namespace {

constexpr qsizetype mostTraceRows = 2000;

int numberOfRow(const QTreeWidgetItem& row) {
    return row.data(0, Qt::UserRole).toInt();
}

void addTraceRow(QTreeWidget& table, qsizetype number, const QStringList& texts) {
    auto* row = new QTreeWidgetItem(&table, texts);
    row->setData(0, Qt::UserRole, number);
}

} // namespace

TracePanel::TracePanel(Workspace& workspace)
    : Panel(workspace), accesses_(makeTable({"On this line, the thread", "Value", ""})),
      writes_(makeTable({"Writes", "Value", "By"})) {
    Debugging& debugging = *workspace.debugging;
    accesses_->setAccessibleName("Accesses on this line");
    writes_->setAccessibleName("Writes to the element");
    auto* content = new QWidget;
    QVBoxLayout* column = stack(*content, {accesses_, writes_}, accesses_);
    column->setStretchFactor(writes_, 1);
    setContent(content);
    onRowChosen(*accesses_, [this, &debugging](const QTreeWidgetItem& row) {
        const ElementAccess access = ownAccesses_.value(numberOfRow(row));
        if (!access.isWrite)
            debugging.followRead(access);
        debugging.showWrites(access.element, false);
    });
    onRowChosen(*writes_, [&debugging](const QTreeWidgetItem& row) {
        if (const Debugging::History* history = debugging.history();
            history != nullptr && numberOfRow(row) < history->reply.writes.size())
            debugging.goTo(history->reply.writes[numberOfRow(row)].place);
    });
    const auto refillAccesses = addPart([this] { fillAccesses(); });
    connect(&debugging, &Debugging::stopChanged, this, refillAccesses);
    connect(this, &Panel::themeChanged, this, refillAccesses);
    const auto refillWrites = addPart([this] { fillWrites(); });
    for (const auto signal : {&Debugging::historyChanged, &Debugging::stopChanged})
        connect(&debugging, signal, this, refillWrites);
    connect(&debugging, &Debugging::historyWanted, this, &Panel::reveal);
}

void TracePanel::refresh() {
    const Debugging& debugging = *workspace().debugging;
    showMessage(debugging.stop() != nullptr ? QString()
                                            : "While debugging, this lists what the thread reads and writes on its "
                                              "line, and who wrote those elements.");
    writes_->setVisible(debugging.history() != nullptr);
}

void TracePanel::fillAccesses() {
    accesses_->clear();
    const DebugStop* stop = workspace().debugging->stop();
    ownAccesses_ = stop != nullptr ? stop->accesses : QList<ElementAccess>();
    if (stop == nullptr)
        return;
    ownAccesses_.removeIf([stop](const ElementAccess& access) { return access.place.thread != stop->place.thread; });
    for (qsizetype index = 0; index < std::min(ownAccesses_.size(), mostTraceRows); ++index) {
        const ElementAccess& access = ownAccesses_[index];
        addTraceRow(*accesses_, index,
                    {fill("%1 %2", access.isWrite ? "writes" : "reads", debugElementWords(access.element, *stop)),
                     access.value, access.isWrite ? "List its writes" : "Go to who wrote it"});
        accesses_->topLevelItem(static_cast<int>(index))->setForeground(2, palette().link());
    }
    for (const int column : {0, 1})
        accesses_->resizeColumnToContents(column);
}

void TracePanel::fillWrites() {
    const Debugging::History* history = workspace().debugging->history();
    const DebugStop* stop = workspace().debugging->stop();
    writes_->clear();
    if (history == nullptr || stop == nullptr)
        return;
    const QList<ElementAccess>& writes = history->reply.writes;
    const QString name = history->reply.array.nameOf(history->element.index);
    writes_->headerItem()->setText(0, writes.isEmpty()
                                          ? fill("Nothing writes %1", name)
                                          : fill("%1 to %2", counted(history->reply.count, "write"), name));
    // Of very many, those around the stop.
    const qsizetype near = std::ranges::lower_bound(writes, stop->place.moment, {},
                                                    [](const ElementAccess& write) { return write.place.moment; }) -
                           writes.begin();
    const qsizetype first =
        std::clamp<qsizetype>(near - (mostTraceRows / 2), 0, std::max<qsizetype>(writes.size() - mostTraceRows, 0));
    for (qsizetype index = first; index < std::min(writes.size(), first + mostTraceRows); ++index) {
        addTraceRow(
            *writes_, index,
            {codeLineWords(writes[index].at), writes[index].value, debugThreadWords(writes[index].place, *stop)});
        if (writes[index].place == stop->place)
            writes_->setCurrentItem(writes_->topLevelItem(static_cast<int>(index - first)));
    }
    for (const int column : {0, 1})
        writes_->resizeColumnToContents(column);
}

} // namespace warpdesk
