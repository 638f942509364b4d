#include "base/interrupt.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>

#include "base/error.h"

namespace tehon {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<int> deferrals = 0, noted_signal = 0;
std::atomic<Clock::time_point> noted_at;

}  // namespace

void stop_on_signal(int signal) {
    // timeout and job schedulers signal both the process and its group, so a quick repeat is not impatience.
    const bool insists = noted_signal != 0 && Clock::now() - noted_at.load() > std::chrono::seconds(1);
    if (deferrals == 0 || (insists && signal == SIGINT)) _exit(128 + signal);
    if (noted_signal != 0) return;
    noted_at = Clock::now();
    noted_signal = signal;
}

SignalDeferral::SignalDeferral() { ++deferrals; }
SignalDeferral::~SignalDeferral() { --deferrals; }

int stop_signal() { return noted_signal; }

void fail_if_stopped() {
    if (noted_signal != 0) fail_system("stopped by a signal");
}
}  // namespace tehon
