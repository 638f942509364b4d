// What a signal does: it ends the process at once, unless there is work to save first.
#pragma once

namespace tehon {
/// The command installs this for SIGINT, SIGTERM and SIGHUP. The library installs nothing.
void stop_on_signal(int signal);

/// While one of these exists, a signal is only noted. A second one, a second later, still ends the process.
class SignalDeferral {
public:
    SignalDeferral();
    ~SignalDeferral();
    SignalDeferral(const SignalDeferral&) = delete;
    SignalDeferral& operator=(const SignalDeferral&) = delete;
};

/// The signal that was noted, or 0.
int stop_signal();
/// To be called before any new work.
void fail_if_stopped();
}  // namespace tehon
