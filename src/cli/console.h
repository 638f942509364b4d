// What the command prints. Results go to standard output; progress and warnings to standard error.
#pragma once

#include <mutex>
#include <set>

#include "base/error.h"
#include "base/progress.h"
#include "base/stopwatch.h"
#include "workflow/json.h"

namespace tehon {

enum ExitCode { kSuccess = 0, kImagesDiffer = 1, kBadInput = 2, kSystemFailed = 3 };

class Console {
public:
    bool quiet = false;
    bool json = false;

    /// A bar with the time left, if standard error is a terminal. Stays valid as long as the console.
    ProgressCallback progress();

    /// Each is printed once, however many frames give it.
    void warn(const std::vector<std::string>& warnings);
    /// A line of progress that stays, left out under --quiet.
    void log(const std::string& line);
    /// A line for people, left out under --json and --quiet.
    void say(const std::string& line);
    /// The command's one JSON object, printed only under --json.
    void report(const Json& result);
    /// Under --json the same; otherwise as an indented list.
    void show(const Json& result);
    /// The JSON object of a command that has no other result.
    void report_error(const std::string& message);
    /// Prints the error, and returns its exit code.
    ExitCode complain(const Error& error);

private:
    /// From any thread.
    void print(std::FILE* stream, const std::string& line);

    std::mutex mutex_;
    std::set<std::string> warned_;
    std::string stage_;
    Stopwatch stage_clock_;
    double last_drawn_ = 0;
    double last_fraction_ = 0;
    bool bar_is_shown_ = false;
};

}  // namespace tehon
