#pragma once

#include "tests/support/fixtures.h"

#include <QProcess>

struct xcb_connection_t;

namespace warpdesk::test {

/// The program `warpdesk` itself, on an X server of its own, with private settings, state and scratch folders.
class RealWindow {
public:
    RealWindow();
    ~RealWindow();
    Q_DISABLE_COPY_MOVE(RealWindow)

    /// False without Xvfb.
    [[nodiscard]] bool hasDisplay() const { return x_ != nullptr; }
    /// Until its window is on the screen and has the focus.
    [[nodiscard]] bool start(const QStringList& arguments = {});
    /// Sends the signal, and waits for the program's end.
    [[nodiscard]] bool end(int signal);

    /// Small letters, digits and spaces.
    void type(const QByteArray& text);
    void pressWithControl(char letter);
    [[nodiscard]] QString title() const;
    [[nodiscard]] bool isPainted() const;

    /// The ids of the program and of all that it has started, orphans included.
    [[nodiscard]] QStringList processes() const;
    [[nodiscard]] QStringList scratchFolders() const;
    /// All that it keeps for the next start.
    [[nodiscard]] QByteArray storedState() const;

    Files files;

private:
    void press(char symbol, bool withControl);

    QProcess server_;
    QProcess program_;
    xcb_connection_t* x_ = nullptr;
    quint32 window_ = 0;
};

} // namespace warpdesk::test
