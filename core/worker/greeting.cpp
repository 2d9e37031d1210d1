#include "core/worker/greeting.h"

#include "core/base/version.h"
#include "core/worker/frames.h"
#include "core/worker/link_errors.h"
#include "core/worker/packet.h"
#include "core/worker/remote_command.h"

namespace warpdesk {
namespace {

Error otherVersion(const Remote& remote, bool isOlder, const QString& theirs, const QString& ours) {
    return wrongWorker(remote,
                       fill("is %1 than this Warpdesk: it has %2, not %3", isOlder ? "older" : "newer", theirs, ours));
}

/// False while the first packet is incomplete.
Result<bool> takeWelcome(const Remote& remote, QByteArray& stream) {
    if (const auto protocol = protocolOf(stream); protocol && *protocol != protocolVersion)
        return tl::unexpected(otherVersion(remote, *protocol < protocolVersion, fill("protocol %1", *protocol),
                                           toString(protocolVersion)));
    const auto packet = takePacket(stream);
    if (packet && !*packet)
        return false;
    const auto version =
        packet && (*packet)->kind == Packet::Kind::Welcome ? Version::parse(toString((*packet)->bytes)) : std::nullopt;
    if (!version)
        return tl::unexpected(wrongWorker(remote, "answers as no warpdesk-worker of this version would"));
    if (const Version ours = Version::parse(WARPDESK_VERSION).value_or(Version()); *version != ours)
        return tl::unexpected(otherVersion(remote, *version < ours, fill("version %1", *version), toString(ours)));
    return true;
}

} // namespace

Result<std::unique_ptr<RemoteShell>> greetRelay(const Login& login, std::chrono::milliseconds beatPause) {
    auto shell = WD_TRY(RemoteShell::open(login, relayScript(login.remote)));
    ChildProcess& process = shell->process();
    // A worker that is too old to relay answers this too, and so shows its protocol.
    process.send(encodePacket({.kind = Packet::Kind::Greet, .number = static_cast<int>(beatPause.count())}));

    // A script in the worker's place may print before it starts the real one. No text has a NUL.
    const QByteArray frameStart("WD\0", 3);
    if (!WD_TRY(shell->skipTo(frameStart, login)))
        return tl::unexpected(workerFailure(login.remote, process.finish(), process.errors()));
    for (const QDeadlineTimer deadline(login.timeout); !WD_TRY(takeWelcome(login.remote, process.output()));)
        switch (process.wait(deadline, login.stop)) {
        case ChildProcess::Event::Stopped: return stopped();
        case ChildProcess::Event::TimedOut: return tl::unexpected(noAnswer(login.remote, login.timeout, {}));
        case ChildProcess::Event::Exited: return tl::unexpected(droppedLink(login.remote, excerpt(process.errors())));
        case ChildProcess::Event::Progress: break;
        }
    // What the login said is no cause of anything later.
    process.errors().clear();
    return shell;
}

} // namespace warpdesk
