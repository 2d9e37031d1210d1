#pragma once

#include "tests/remote/far_side.h"

namespace warpdesk::test {

/// A real sshd on loopback for the current user, with throwaway keys. Neither it nor its client reads any of the
/// user's or the system's configuration. Each login gets a banner, and a home folder of the test's own.
class SshServer {
public:
    static constexpr auto program = "/usr/sbin/sshd";

    [[nodiscard]] Result<> start();

    /// `options` go to ssh, over those that make a login succeed.
    [[nodiscard]] Remote remote(const QString& options = {}) const;
    /// The ssh processes that have logged in.
    [[nodiscard]] QList<int> clients() const { return idsIn(files.path("clients")); }
    [[nodiscard]] Result<> makeKey(const QString& name, const QString& passphrase = {}) const;

    Files files;
    FarFolder folder;

private:
    std::unique_ptr<ChildProcess> daemon_;
};

} // namespace warpdesk::test
