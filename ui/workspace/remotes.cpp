#include "ui/workspace/remotes.h"

#include <QSettings>

namespace warpdesk {
namespace {

constexpr auto remotesKey = "remotes";

} // namespace

Remotes::Remotes(QSettings& settings, WorkerPool& workers) : settings_(settings), workers_(workers) {
    const int count = settings_.beginReadArray(remotesKey);
    for (int index = 0; index < count; ++index) {
        settings_.setArrayIndex(index);
        states_.append(RemoteState{{settings_.value("name").toString(), settings_.value("command").toString(),
                                    settings_.value("worker").toString()}});
    }
    settings_.endArray();
}

bool Remotes::isBusy() const {
    return std::ranges::any_of(states_, &RemoteState::isBusy);
}

RemoteState* Remotes::find(const QString& name) {
    const auto found = std::ranges::find(states_, name, [](const RemoteState& state) { return state.remote.name; });
    return found == states_.end() ? nullptr : &*found;
}

void Remotes::showStatus(const QString& name, const QString& status) {
    if (RemoteState* state = find(name)) {
        state->status = status;
        Q_EMIT changed();
    }
}

} // namespace warpdesk
