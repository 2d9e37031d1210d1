#include "ui/layout/panel_group.h"

#include "ui/theme/shapes.h"
#include "ui/widgets/adaptive_splitter.h"
#include "ui/widgets/layouts.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QTabBar>

namespace warpdesk {
namespace {

/// A tool window, so that the main window's keys work in it too.
class FloatingWindow : public QWidget {
public:
    FloatingWindow(Panel& panel, QWidget& mainWindow) : QWidget(&mainWindow, Qt::Tool), panel_(panel) {
        setWindowTitle(panel.windowTitle());
        resize(panel.size().expandedTo({480, 360}));
        stack(*this, {&panel}, &panel);
    }

protected:
    void closeEvent(QCloseEvent*) override { panel_.dismiss(); }

private:
    Panel& panel_;
};

} // namespace

PanelGroup::PanelGroup(const QString& name) : tabs_(new QTabBar), splitter_(new AdaptiveSplitter) {
    setObjectName(name);
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    tabs_->setContextMenuPolicy(Qt::CustomContextMenu);
    tabs_->installEventFilter(this);
    stack(*this, {tabs_, splitter_}, splitter_);
    connect(tabs_, &QTabBar::currentChanged, this, &PanelGroup::showCurrentTab);
    connect(tabs_, &QWidget::customContextMenuRequested, this, &PanelGroup::showTabMenu);
}

Panel* PanelGroup::addPanel(const QString& name, const QString& title, Panel* panel, QSize wanted) {
    panel->setObjectName(name);
    panel->setWindowTitle(title);
    members_.append({panel, makeStack({panel}, panel)});
    splitter_->addPart(members_.last().holder, wanted);
    connect(panel, &Panel::revealRequested, this, [this, panel] { reveal(*panel); });
    connect(panel, &Panel::dismissRequested, this, [this, panel] {
        if (placeOf(*panel) == Place::Floating)
            setPlace(*panel, Place::Docked);
        else
            Q_EMIT dismissRequested();
    });
    return panel;
}

void PanelGroup::addTab(const QString& title, const QList<Panel*>& panels) {
    panelsByTab_.append(panels);
    tabs_->addTab(title);
    showCurrentTab();
}

Panel* PanelGroup::add(const QString& name, const QString& title, Panel* panel, QSize wanted) {
    addTab(title, {addPanel(name, title, panel, wanted)});
    return panel;
}

QList<Panel*> PanelGroup::panels() const {
    QList<Panel*> all;
    for (const Member& member : members_)
        all.append(member.panel);
    return all;
}

PanelGroup::Place PanelGroup::placeOf(const Panel& panel) const {
    return std::ranges::find(members_, &panel, &Member::panel)->place;
}

bool PanelGroup::isEmpty() const {
    return std::ranges::count(members_, Place::Docked, &Member::place) == 0;
}

void PanelGroup::setPlace(Panel& panel, Place place) {
    Member& member = *std::ranges::find(members_, &panel, &Member::panel);
    const Place before = std::exchange(member.place, place);
    if (before == place)
        return;
    if (before == Place::Floating) {
        QWidget* floating = panel.window();
        member.holder->layout()->addWidget(&panel);
        floating->hide();
        floating->deleteLater();
    }
    if (place == Place::Floating)
        (new FloatingWindow(panel, *window()))->setVisible(window()->isVisible());
    showTabs();
    Q_EMIT placesChanged();
}

void PanelGroup::reset(int tab) {
    for (Panel* panel : panels())
        setPlace(*panel, Place::Docked);
    tabs_->setCurrentIndex(tab);
    splitter_->share();
}

QList<Panel*> PanelGroup::dockedIn(int tab) const {
    QList<Panel*> docked = panelsByTab_.value(tab);
    docked.removeIf([this](const Panel* panel) { return placeOf(*panel) != Place::Docked; });
    return docked;
}

void PanelGroup::reveal(Panel& panel) {
    if (placeOf(panel) == Place::Floating) {
        panel.window()->show();
        panel.window()->raise();
        return;
    }
    setPlace(panel, Place::Docked);
    for (int tab = 0; !dockedIn(tabs_->currentIndex()).contains(&panel); ++tab)
        if (tabs_->isTabVisible(tab) && dockedIn(tab).contains(&panel))
            tabs_->setCurrentIndex(tab);
    Q_EMIT revealRequested();
}

void PanelGroup::showTabs() {
    // A tab of two panels, one of them gone, may show just what an earlier tab does.
    QList<QList<Panel*>> offered;
    const QList<Panel*> inFront = dockedIn(tabs_->currentIndex());
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        const QList<Panel*> docked = dockedIn(tab);
        tabs_->setTabVisible(tab, !docked.isEmpty() && !offered.contains(docked));
        offered.append(docked);
    }
    for (int tab = tabs_->count() - 1; tab >= 0; --tab)
        if (tabs_->isTabVisible(tab) && (inFront.isEmpty() || dockedIn(tab) == inFront))
            tabs_->setCurrentIndex(tab);
    showCurrentTab();
}

void PanelGroup::showCurrentTab() {
    const QList<Panel*> shown = dockedIn(tabs_->currentIndex());
    // Hiding comes first, so that no panel is laid out twice.
    for (const bool isShown : {false, true})
        for (const Member& member : std::as_const(members_))
            if (shown.contains(member.panel) == isShown)
                member.holder->setVisible(isShown);
    splitter_->share();
}

void PanelGroup::showTabMenu(QPoint at) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (Panel* panel : dockedIn(tabs_->tabAt(at))) {
        menu->addAction(fill("Open %1 in a Window", panel->windowTitle()), this,
                        [this, panel] { setPlace(*panel, Place::Floating); });
        menu->addAction("Hide " + panel->windowTitle(), this, [this, panel] { setPlace(*panel, Place::Hidden); });
    }
    menu->isEmpty() ? menu->deleteLater() : menu->popup(tabs_->mapToGlobal(at));
}

bool PanelGroup::eventFilter(QObject*, QEvent* event) {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (mouse == nullptr)
        return false;
    if (event->type() == QEvent::MouseButtonPress)
        pressedTab_ = mouse->button() == Qt::LeftButton ? tabs_->tabAt(mouse->pos()) : -1;
    const int reach = tabs_->height();
    const bool isAway =
        pressedTab_ >= 0 && !tabs_->rect().adjusted(-reach, -reach, reach, reach).contains(mouse->pos());
    const bool isDropped = event->type() == QEvent::MouseButtonRelease;
    tabs_->setCursor(isAway && !isDropped ? Qt::DragMoveCursor : Qt::ArrowCursor);
    if (!isDropped)
        return false;
    QPoint corner = mouse->globalPosition().toPoint();
    for (Panel* panel : dockedIn(isAway ? pressedTab_ : -1)) {
        setPlace(*panel, Place::Floating);
        panel->window()->move(corner);
        corner += {reach, reach};
    }
    pressedTab_ = -1;
    return false;
}

void PanelGroup::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    if (!tabs_->isHidden())
        paintEdge(painter, {0, 0, width(), tabs_->height()}, Qt::BottomEdge);
}

} // namespace warpdesk
