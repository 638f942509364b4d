#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/requests.h"
#include "cli/results.h"
#include "workflow/jobs/bake_job.h"
#include "workflow/jobs/merge.h"
#include "workflow/jobs/picture_part.h"

namespace tehon {
namespace {

ExitCode merge_verdicts(const Parts& parts, Arguments arguments, Console& console) {
    const Path output = *arguments.value("--output");
    const std::string extension = extension_of(output);
    if (extension != ".html" && extension != ".xml" && extension != ".json")
        fail("{}: a check is merged into an .html, .xml or .json file", output.string());
    if (extension != ".json" &&
        !arguments.options
             .emplace(extension == ".html" ? "--report" : "--junit", std::vector{output.string()})
             .second)
        fail("{}: --report or --junit asks for the same thing under another name", output.string());
    const CheckOutcome outcome = merge_check(parts);
    if (extension == ".json") write_file(output, json_text(to_json(outcome)));
    for (const Verdict& verdict : outcome.verdicts) print_verdict(verdict, console);
    return finish_check(outcome, arguments, console);
}

}  // namespace

ExitCode run_merge(const Arguments& arguments, Console& console) {
    const Path output = *arguments.value("--output");
    const Parts parts = open_parts({arguments.files.begin(), arguments.files.end()});
    const JobKind kind = parts[0].label().kind;
    if (kind != JobKind::kCheck && (arguments.has("--report") || arguments.has("--junit")))
        fail("--report and --junit are for a check, and these are parts of {}", name_of(kind));
    if (kind != JobKind::kPictures && kind != JobKind::kStudy)
        check_outputs(arguments, {"--output", "--report", "--junit"});
    for (const char* flag : {"--report", "--junit"}) {
        if (arguments.has(flag)) inputs_of(parts).refuse(*arguments.value(flag));
    }
    switch (kind) {
        case JobKind::kPicture: print_picture(merge_picture(parts, output), output, console); break;
        case JobKind::kBake: print_bake(merge_bake(parts, output), console); break;
        case JobKind::kPictures: {
            const BatchOutcome outcome = merge_batch(parts, output);
            console.say(fmt::format("Merged into {}, from {} shards:", output.string(), parts.size()));
            return print_batch(outcome, console);
        }
        case JobKind::kCheck: return merge_verdicts(parts, arguments, console);
        case JobKind::kStudy: finish_study(merge_study(parts, output), output, console); break;
    }
    return kSuccess;
}
}  // namespace tehon
