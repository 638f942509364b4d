#include "workflow/slurm.h"

#include <cstdio>

#include "workflow/escape.h"
#include "workflow/manifest.h"

namespace tehon {
namespace {

std::string shell_words(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) line += " " + shell_word(word);
    return line;
}

/// `ending` is shell code.
Path write_script(const Path& file, const std::vector<std::string>& arguments, const std::string& ending) {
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

/// The user's options override those before them. Returns the job's number.
std::string sbatch(const SlurmJob& job, const std::vector<std::string>& defaults,
                   const std::vector<std::string>& required, const Path& script) {
    const std::string command =
        fmt::format("sbatch --parsable --requeue --open-mode=append{}{}{} {}", shell_words(defaults),
                    shell_words(job.sbatch_options), shell_words(required), shell_word(script.string()));
    std::FILE* pipe = popen(command.c_str(), "r");
    if (pipe == nullptr) fail_system("sbatch cannot be started");
    std::string reply(256, '\0');
    reply.resize(std::fread(reply.data(), 1, reply.size(), pipe));
    const int status = pclose(pipe);
    reply = reply.substr(0, reply.find_first_not_of("0123456789"));
    if (status != 0 || reply.empty()) fail_system("sbatch did not take {}", script.string());
    return reply;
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
    const auto logged = [&](const std::string& name) {
        return fmt::format(" >>{}/{} 2>&1", shell_word(folder.string()), name);
    };
    const std::string prefix = shell_word((std::filesystem::current_path() / job.part_prefix).string());
    const std::string number = "\"$SLURM_ARRAY_TASK_ID\"";
    const Path shard_script =
        write_script(folder / "shard.sh", job.shard_arguments,
                     fmt::format("--shard {}/{}{}", number, job.shards,
                                 job.names_parts ? " -o " + prefix + manifest_name(number, job.shards) : "") +
                         logged("shard-" + number + ".log"));
    const Path merge_script = write_script(folder / "merge.sh", job.merge_arguments,
                                           prefix + manifest_name("*", job.shards) + logged("merge.log"));

    Submission submitted;
    submitted.array_id = sbatch(job, {"--job-name=tehon", output_option(folder, "shard-%a.log")},
                                {fmt::format("--array=1-{}", job.shards)}, shard_script);
    // After any outcome: the merge then says which shards are missing, rather than wait for ever.
    submitted.merge_id =
        with_context(fmt::format("the shards are job {}, but they have no merge", submitted.array_id), [&] {
            return sbatch(job, {"--job-name=tehon-merge", output_option(folder, "merge.log")},
                          {"--dependency=afterany:" + submitted.array_id}, merge_script);
        });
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
