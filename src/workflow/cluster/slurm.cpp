#include "workflow/cluster/slurm.h"

#include <cstdio>
#include <regex>

#include "base/paths.h"
#include "workflow/escape.h"
#include "workflow/jobs/manifest.h"

namespace tehon {
namespace {

std::string shell_words(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) line += " " + shell_word(word);
    return line;
}

/// `ending` is shell code.
Path write_script(const Path& file, const std::vector<std::string>& arguments, const std::string& ending) {
    const auto is_ours = [](const std::string& text) {
        return text.starts_with("#!/bin/sh\ncd ") && text.find(" || exit 3\nexec ") != std::string::npos;
    };
    if (has_bytes(file) && !is_ours(read_bytes(file)))
        fail("{}: was not made by tehon, so it is not overwritten", file.string());
    write_file(file, fmt::format("#!/bin/sh\ncd {} || exit 3\nexec {}{} {}\n",
                                 shell_word(std::filesystem::current_path().string()),
                                 shell_word(std::filesystem::read_symlink("/proc/self/exe").string()),
                                 shell_words(arguments), ending));
    return file;
}

/// Slurm's own messages go to the log too. It reads % in a path as a pattern, and cannot be given a
/// backslash.
std::string output_option(const Path& folder, const std::string& pattern) {
    std::string escaped;
    for (const char c : folder.string()) escaped.append(c == '%' ? 2 : 1, c);
    return "--output=" + (escaped.find('\\') == std::string::npos ? escaped + "/" + pattern : "/dev/null");
}

/// Nothing if the command fails.
std::optional<std::string> reply_to(const std::string& command) {
    std::FILE* pipe = popen(command.c_str(), "r");
    if (pipe == nullptr) fail_system("{} cannot be started", command.substr(0, command.find(' ')));
    std::string reply;
    for (int c = 0; (c = std::fgetc(pipe)) != EOF;) reply += char(c);
    return pclose(pipe) == 0 ? std::optional(reply) : std::nullopt;
}

/// An array's highest index is below MaxArraySize, and the scheduler may limit its tasks further.
uint32_t most_tasks_in_array() {
    // Where scontrol is not at hand, Slurm's own default is taken.
    uint32_t most = 1000;
    const std::string config = reply_to("scontrol show config 2>/dev/null").value_or("");
    std::smatch match;
    if (std::regex_search(config, match, std::regex(R"(MaxArraySize *= *(\d{1,9}))")))
        most = uint32_t(max(std::stoi(match[1]) - 1, 0));
    if (std::regex_search(config, match, std::regex(R"(max_array_tasks=(\d{1,9}))")))
        most = min(most, uint32_t(std::stoi(match[1])));
    if (most == 0)
        fail("--slurm: this cluster allows no job arrays; submit each --shard as a job of its own");
    return most;
}

/// The user's options override those before them. Returns the job's number.
std::string sbatch(const SlurmJob& job, const std::vector<std::string>& defaults,
                   const std::vector<std::string>& required, const Path& script) {
    const std::string reply = reply_to(fmt::format("sbatch --parsable --requeue --open-mode=append{}{}{} {}",
                                                   shell_words(defaults), shell_words(job.sbatch_options),
                                                   shell_words(required), shell_word(script.string())))
                                  .value_or("");
    std::string id = reply.substr(0, reply.find_first_not_of("0123456789"));
    if (id.empty()) fail_system("sbatch did not take {}", script.string());
    return id;
}

/// Shell code.
std::string logged_to(const Path& folder, const std::string& name) {
    return fmt::format(" >>{}/{} 2>&1", shell_word(folder.string()), name);
}

/// Shell code for the name of a shard's part. `number` is shell code too.
std::string part_word(const SlurmJob& job, const std::string& number) {
    return shell_word((std::filesystem::current_path() / job.part_prefix).string()) +
           manifest_name(number, job.shards);
}

/// Of the `count` shards that come after the first `skipped`.
std::string submit_array(const SlurmJob& job, const Path& folder, uint32_t skipped, uint32_t count) {
    const std::string number = fmt::format("\"$((SLURM_ARRAY_TASK_ID + {}))\"", skipped),
                      name = skipped == 0 ? "shard" : fmt::format("shard-{}+", skipped);
    const Path script = write_script(folder / (name + ".sh"), job.shard_arguments,
                                     fmt::format("--shard {}/{}{}", number, job.shards,
                                                 job.names_parts ? " -o " + part_word(job, number) : "") +
                                         logged_to(folder, "shard-" + number + ".log"));
    return sbatch(job,
                  {"--job-name=tehon", output_option(folder, name + (skipped == 0 ? "-%a.log" : "%a.log"))},
                  {fmt::format("--array=1-{}", count)}, script);
}

}  // namespace

Submission submit_to_slurm(const SlurmJob& job) {
    for (const std::string& option : job.sbatch_options) {
        if (!option.starts_with('-') || option.starts_with("--array") || option.starts_with("-a") ||
            option.starts_with("--wrap"))
            fail("--sbatch {}: must be one option, such as --time=2:00:00, and not --array or --wrap",
                 option);
    }
    const Path folder = std::filesystem::absolute(job.folder);
    make_folders(folder);
    const Path merge_script = write_script(folder / "merge.sh", job.merge_arguments,
                                           part_word(job, "*") + logged_to(folder, "merge.log"));
    const uint32_t most = most_tasks_in_array();

    Submission submitted;
    try {
        for (uint32_t skipped = 0; skipped < job.shards; skipped += most)
            submitted.array_ids.push_back(
                submit_array(job, folder, skipped, min(most, job.shards - skipped)));
        // After any outcome: the merge then says which shards are missing, rather than wait for ever.
        submitted.merge_id =
            sbatch(job, {"--job-name=tehon-merge", output_option(folder, "merge.log")},
                   {"--dependency=afterany:" + join(submitted.array_ids, ":")}, merge_script);
    } catch (const Error& error) {
        if (submitted.array_ids.empty()) throw;
        throw Error(error.blame(),
                    fmt::format("{}; shards are queued with no merge, and \"scancel {}\" ends them",
                                error.what(), join(submitted.array_ids, " ")));
    }
    return submitted;
}

int slurm_cpus() {
    for (const char* name : {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"}) {
        if (const char* value = std::getenv(name))
            return int(clamp(parse_number(value).value_or(0), 0.0, 1e6));
    }
    return 0;
}
}  // namespace tehon
