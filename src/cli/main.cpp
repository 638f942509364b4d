#include <csignal>

#include "base/parallel.h"
#include "cli/commands.h"

namespace tehon {
namespace {

constexpr int kMaxThreads = 4096;

ExitCode run(int argc, char** argv, Console& console) {
    const std::optional<Arguments> arguments = parse_arguments(argc, argv, version());
    if (!arguments) return kSuccess;
    console.quiet = arguments->has("--quiet");
    console.json = arguments->has("--json");
    const std::map<std::string, ExitCode (*)(const Arguments&, Console&)> commands = {
        {"render", run_render}, {"bake", run_bake},   {"inspect", run_inspect}, {"compare", run_compare},
        {"batch", run_batch},   {"check", run_check}, {"study", run_study}};
    const int threads = arguments->integers("--threads", "N").value_or(std::vector{0})[0];
    if (threads > kMaxThreads) fail("--threads: is past the limit of {}", kMaxThreads);
    ExitCode code = kSuccess;
    with_threads(threads, [&] { code = commands.at(arguments->command)(*arguments, console); });
    if (std::fflush(stdout) != 0) fail_system("standard output cannot be written");
    return code;
}

}  // namespace
}  // namespace tehon

int main(int argc,
         char** argv) {  // NOLINT(bugprone-exception-escape): only if standard error cannot be written
    using namespace tehon;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        std::signal(signal, [](int n) { exit_between_writes(128 + n); });  // NOLINT(bugprone-signal-handler)
    std::signal(SIGXFSZ, SIG_IGN);  // A file past its quota is then an ordinary failure to write.
    Console console;
    try {
        return run(argc, argv, console);
    } catch (const Error& error) {
        console.report_error(error.what());
        return console.complain(error);
    } catch (const std::bad_alloc&) {
        console.report_error("out of memory");
        return console.complain(Error(Error::Blame::kSystem, "out of memory"));
    } catch (const std::exception& error) {
        console.report_error(error.what());
        return console.complain(Error(Error::Blame::kSystem, error.what()));
    }
}
