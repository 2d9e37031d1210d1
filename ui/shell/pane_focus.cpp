#include "ui/shell/pane_focus.h"

#include "ui/editor/find_bar.h"
#include "ui/shell/notice.h"

#include <QAbstractScrollArea>
#include <QApplication>
#include <QDockWidget>
#include <QMainWindow>
#include <QStackedWidget>
#include <QToolBar>

namespace warpdesk {

bool focusPane(QWidget& pane) {
    QList<QWidget*> controls = pane.findChildren<QWidget*>();
    // A dock behind a tab is visible to Qt, but lies outside the window.
    controls.removeIf([](const QWidget* widget) {
        return (widget->focusPolicy() & Qt::TabFocus) == 0 || !widget->isEnabled() || !widget->isVisible() ||
               !widget->window()->rect().intersects({widget->mapTo(widget->window(), QPoint()), widget->size()});
    });
    if (controls.isEmpty())
        return false;
    const auto content =
        std::ranges::find_if(controls, [](QWidget* one) { return one->inherits("QAbstractScrollArea"); });
    QWidget* chosen = content != controls.end() ? *content : controls.first();
    chosen->activateWindow();
    chosen->setFocus(Qt::TabFocusReason);
    return true;
}

void focusNextPane(QMainWindow& window, int step) {
    QList<QWidget*> panes;
    const auto add = [&](const auto& found) { std::ranges::copy(found, std::back_inserter(panes)); };
    QWidget& centre = *window.centralWidget();
    add(centre.findChildren<Notice*>());
    add(centre.findChildren<QStackedWidget*>(Qt::FindDirectChildrenOnly));
    add(centre.findChildren<FindBar*>());
    QList<QDockWidget*> docks = window.findChildren<QDockWidget*>();
    std::ranges::sort(docks, {},
                      [&](QDockWidget* dock) { return std::tuple(window.dockWidgetArea(dock), dock->x(), dock->y()); });
    add(docks);
    add(window.findChildren<QToolBar*>(Qt::FindDirectChildrenOnly));
    const auto holder =
        std::ranges::find_if(panes, [](QWidget* pane) { return pane->isAncestorOf(QApplication::focusWidget()); });
    qsizetype index = holder != panes.end() ? holder - panes.begin() : -1;
    for (qsizetype tried = 0; tried < panes.size(); ++tried) {
        index = (index + step + panes.size()) % panes.size();
        if (focusPane(*panes[index]))
            return;
    }
}

} // namespace warpdesk
