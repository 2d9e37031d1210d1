#include "app/cli/commands.h"
#include "app/cli/completion.h"
#include "app/cli/manual_page.h"

#include <array>

namespace warpdesk::cli {

Result<> runManual(const Arguments& arguments, Machine&, Outcome& outcome) {
    constexpr std::array writers{manualPage, bashCompletion, zshCompletion, fishCompletion};
    Arguments unused;
    const QString text = writers.at(static_cast<std::size_t>(arguments.manualForm))(commandTable(unused));
    outcome.fields.insert("text", text);
    outcome.text = text.toUtf8();
    return {};
}

} // namespace warpdesk::cli
