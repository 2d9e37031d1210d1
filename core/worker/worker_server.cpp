#include "core/worker/worker_server.h"

#include "core/os/poller.h"
#include "core/worker/frames.h"

#include <QFile>

#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace warpdesk {
namespace {

/// The thread that serves cannot notice while it is inside a kernel.
void exitWhenInputCloses() {
    pollfd input{STDIN_FILENO, POLLRDHUP, 0};
    while (::poll(&input, 1, -1) <= 0) {
    }
    // A worker that is not busy ends in order meanwhile.
    std::this_thread::sleep_for(std::chrono::seconds(1));
    ::_exit(0);
}

} // namespace

WorkerServer::WorkerServer() : outputFd_(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

bool WorkerServer::isCancelled() const {
    // While a call is under way the parent sends nothing but "cancel", or goes away.
    pollfd input{STDIN_FILENO, POLLIN, 0};
    return !input_.isEmpty() || ::poll(&input, 1, 0) > 0;
}

bool WorkerServer::send(const QCborValue& message) const {
    QFile output;
    return output.open(outputFd_, QIODevice::WriteOnly | QIODevice::Unbuffered) &&
           output.write(encodeFrame(message)) >= 0;
}

void WorkerServer::report(const Progress& progress) const {
    send(QCborMap{{"progress", toCbor(progress)}});
}

QCborValue WorkerServer::respond(const QString& call, const QCborValue& request) const {
    const Result<QCborValue> reply =
        handlers_.contains(call)
            ? handlers_[call](request)
            : fail(ErrorKind::ToolFailed, fill("This worker does not know the call \"%1\".", call));
    return reply ? QCborMap{{"reply", *reply}} : QCborMap{{"error", toCbor(reply.error())}};
}

int WorkerServer::serve() {
    std::thread(exitWhenInputCloses).detach();
    for (int inputFd = STDIN_FILENO; inputFd >= 0;) {
        const auto frame = takeFrame(input_);
        if (!frame) {
            send(QCborMap{{"error", toCbor(frame.error())}});
            return 2;
        }
        if (*frame) {
            const QCborValue& message = **frame;
            const QString call = message[QLatin1String("call")].toString();
            if (call == endCall)
                return 0;
            if (call != "cancel" && !send(respond(call, message[QLatin1String("request")])))
                return 1;
            continue;
        }
        readFrom(inputFd, input_);
    }
    return 0;
}

} // namespace warpdesk
