#include "ui/run/profile_panel.h"

#include "ui/theme/plain_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/figure_row.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/table.h"
#include "ui/workspace/runner.h"

#include <QComboBox>
#include <QHeaderView>

namespace warpdesk {
namespace {

enum ProfileColumn {
    LineColumn,
    InstructionsColumn,
    LanesColumn,
    SectorsColumn,
    IdealColumn,
    SharedColumn,
    ConflictsColumn,
    CopiedColumn,
    ProductsColumn,
    CodeColumn,
};

} // namespace

ProfilePanel::ProfilePanel(Workspace& workspace)
    : Panel(workspace), table_(makeTable({"Line", "Instructions", "Lanes", "Sectors", "Ideal", "Shared", "Conflicts",
                                          "Copied", "Products", "Code"})) {
    Runner& runner = *workspace.runner;
    auto* metric = new QComboBox;
    metric->setAccessibleName("Heat map in the margin");
    metric->setToolTip("The editor's margin shows each line's share of this");
    metric->addItems({"Instructions", "Idle lanes", "Sectors beyond the ideal", "Bank conflicts"});
    QLabel* origin =
        plainLabel("Estimated from PTX by the emulator. ptxas merges some accesses, so a GPU may count fewer.", true);
    origin->setMargin(gap);
    for (int column = InstructionsColumn;
         const char* meaning :
         {"Instructions executed, counted once for a warp", "Active lanes for each instruction",
          "Sectors of global memory for each request", "The fewest sectors that would do", "Requests to shared memory",
          "Bank conflicts", "Bytes that bulk and tensor copies delivered", "Multiply-adds of the tensor cores"})
        table_->headerItem()->setToolTip(column++, meaning);
    addTool(new QLabel("In the editor's margin"));
    addTool(metric);
    addTool(new QWidget, 1);
    table_->setAccessibleName("Profile");
    table_->setSortingEnabled(true);
    table_->sortByColumn(LineColumn, Qt::AscendingOrder);
    setContent(makeStack({table_, origin}, table_));

    onRowChosen(*table_, [this](const QTreeWidgetItem& row) {
        this->workspace().documents.open(row.data(LineColumn, Qt::UserRole).toString(),
                                         row.data(CodeColumn, Qt::UserRole).toInt());
    });
    connect(metric, &QComboBox::activated, this,
            [&runner](int index) { runner.setMetric(static_cast<ProfileMetric>(index)); });
    const auto refill = addPart([this] { fillTable(); });
    connect(&runner, &Runner::profileChanged, this, refill);
    connect(&workspace.builder, &Builder::subjectChanged, this, refill);
    connect(&workspace.builder, &Builder::resultsChanged, this, &ProfilePanel::scheduleRefresh);
    connect(&runner, &Runner::stalenessChanged, this, &ProfilePanel::scheduleRefresh);
}

void ProfilePanel::refresh() {
    const Runner& runner = *workspace().runner;
    const bool hasProfile = !runner.profile().isEmpty();
    showMessage(hasProfile ? QString()
                           : "A run on the emulator counts instructions, active lanes, global sectors and bank "
                             "conflicts for each line.");
    showNotice(hasProfile ? runner.profileStaleness() : QString());
}

void ProfilePanel::fillTable() {
    constexpr qsizetype longestCode = 200;
    table_->clear();
    const Runner& runner = *workspace().runner;
    QHash<QString, QByteArrayList> linesOf;
    QList<QTreeWidgetItem*> rows;
    Counters total;
    for (const auto& [source, counters, accesses] : runner.profile()) {
        if (!linesOf.contains(source.file)) {
            const Document* open =
                runner.isProfileOfCurrentSource() ? workspace().documents.find(source.file) : nullptr;
            linesOf.insert(source.file, open != nullptr ? open->text().split('\n') : QByteArrayList());
        }
        auto* row = new FigureRow;
        row->setText(LineColumn, shortPlace(source.file, source.line));
        row->setData(LineColumn, FigureRow::sortRole, rows.size());
        row->setData(LineColumn, Qt::UserRole, source.file);
        row->setText(CodeColumn, toString(linesOf[source.file].value(source.line - 1).trimmed().left(longestCode)));
        row->setData(CodeColumn, Qt::UserRole, source.line);
        row->setFont(CodeColumn, codeFont());
        const auto ifShared = [&](qint64 count) {
            return counters.sharedRequests > 0 ? std::optional(static_cast<double>(count)) : std::nullopt;
        };
        row->setFigure(InstructionsColumn, static_cast<double>(counters.instructions));
        row->setFigure(LanesColumn, lanesPerInstruction(counters), 1);
        row->setFigure(SectorsColumn, sectorsPerRequest(counters), 1);
        row->setFigure(IdealColumn, idealSectorsPerRequest(counters), 1);
        row->setFigure(SharedColumn, ifShared(counters.sharedRequests));
        row->setFigure(ConflictsColumn, ifShared(counters.bankConflicts));
        for (const auto& [column, count] :
             {std::pair(CopiedColumn, counters.bulkBytes), std::pair(ProductsColumn, counters.multiplyAdds)})
            row->setFigure(column, count > 0 ? std::optional(static_cast<double>(count)) : std::nullopt);
        total += counters;
        if (counters.sectors >= 2 * counters.idealSectors)
            row->setForeground(SectorsColumn, theme().warning);
        if (counters.bankConflicts > 0)
            row->setForeground(ConflictsColumn, theme().warning);
        rows.append(row);
    }
    table_->addTopLevelItems(rows);
    fitFigureColumns(*table_, InstructionsColumn, ProductsColumn);
    table_->setColumnHidden(CopiedColumn, total.bulkBytes == 0);
    table_->setColumnHidden(ProductsColumn, total.multiplyAdds == 0);
}

} // namespace warpdesk
