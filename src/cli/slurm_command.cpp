// Turns a command into its shards and their merge. Whatever is wrong with it is found before it is queued.
#include "cli/commands.h"
#include "cli/requests.h"
#include "load/scene_file/given_settings.h"
#include "workflow/cluster/slurm.h"
#include "workflow/jobs/bake_job.h"
#include "workflow/jobs/manifest.h"
#include "workflow/study/study_folder.h"

namespace tehon {
namespace {

/// Each shard writes one part, into a folder beside the output.
void name_parts(SlurmJob& job, const Path& output, const std::string& prefix) {
    job.folder = Path(output) += ".slurm";
    job.part_prefix = (job.folder / prefix).string();
    job.names_parts = true;
}

/// Named by their inputs, so that a second submission keeps the parts that are done, and only those.
void plan_single_output(const Arguments& arguments, SlurmJob& job, Console& console) {
    const Path output = *arguments.value("--output");
    JobOptions as_shard = job_options(arguments, console);
    uint64_t identity = 0;
    if (arguments.command == "bake") {
        identity = BakeJob(scene_request(arguments), output, as_shard).identity().hash();
    } else {
        Cache cache;
        as_shard.shard.emplace();
        const RenderJob picture(scene_request(arguments), output, cache, as_shard);
        check_layers_fit(picture.outcome.settings, output);
        console.warn(picture.warnings());
        identity = picture.identity().hash();
    }
    name_parts(job, output, fmt::format("{:08x}-", uint32_t(identity)));
}

void plan_check(Arguments& arguments, SlurmJob& job) {
    check_options(arguments);
    suite_of(arguments);
    if (!arguments.has("--report") && !arguments.has("--junit"))
        fail("--slurm: a check needs --report or --junit, to put its results in");
    name_parts(job, arguments.value("--report").value_or(arguments.value("--junit").value_or("")), "");
    job.merge_arguments = {"merge", "--output=" + (job.folder / "results.json").string()};
    for (const std::string flag : {"--report", "--junit"}) {
        if (arguments.has(flag)) job.merge_arguments.push_back(flag + "=" + *arguments.value(flag));
        arguments.options.erase(flag);
    }
    if (arguments.options.erase("--report-folder") > 0) job.merge_arguments.emplace_back("--report-folder");
}

void plan_folder(const Arguments& arguments, SlurmJob& job) {
    Cache cache;
    Batch batch{.folder = *arguments.value("--output")};
    if (arguments.command == "study") {
        const StudyFolder has_room(batch.folder, plan_study(study_request(arguments), cache).inputs);
    } else {
        batch = batch_of(arguments);
        if (!arguments.has("--keep-going"))
            load_scene(with_overrides(batch.items[0].scene, batch.flags), cache);
    }
    job.folder = batch.folder / (batch.prefix + "slurm");
    job.part_prefix = (batch.folder / batch.prefix).string();
}

}  // namespace

ExitCode run_on_slurm(const Arguments& arguments, Console& console) {
    if (!arguments.has("--slurm")) fail("--sbatch: needs --slurm");
    if (arguments.has("--shard"))
        fail("--shard: cannot be given together with --slurm, which gives each task its own");
    arguments.number("--slurm", 1, kMaxShards);
    SlurmJob job{.shards = uint32_t(arguments.integers("--slurm", "N")->front()),
                 .merge_arguments = {"merge", "--output=" + arguments.value("--output").value_or("")},
                 .sbatch_options = arguments.values("--sbatch")};
    Arguments of_shard = arguments;
    const bool has_one_output =
        arguments.command == "bake" || (arguments.command == "render" && !arguments.has("--frames"));
    if (has_one_output) {
        plan_single_output(arguments, job, console);
    } else if (arguments.command == "check") {
        plan_check(of_shard, job);
    } else {
        plan_folder(arguments, job);
    }
    // An earlier run's manifest must not stand for a task that fails.
    for (Shard shard{0, job.shards}; shard.index < job.shards && !has_one_output; ++shard.index)
        withdraw_manifest(job.part_prefix + manifest_name(shard), shard,
                          job_options(arguments, console).checkpoints.warn);
    for (const char* flag : {"--slurm", "--sbatch", "--json", job.names_parts ? "--output" : ""})
        of_shard.options.erase(flag);
    job.shard_arguments = of_shard.words();

    const Submission submitted = submit_to_slurm(job);
    console.say(fmt::format("The {} shards are job{} {}, and their merge is job {}. The logs go to {}",
                            job.shards, submitted.array_ids.size() > 1 ? "s" : "", join(submitted.array_ids),
                            submitted.merge_id, job.folder.string()));
    console.report({{"array_job", submitted.array_ids[0]},
                    {"array_jobs", submitted.array_ids},
                    {"merge_job", submitted.merge_id},
                    {"folder", job.folder.string()}});
    return kSuccess;
}
}  // namespace tehon
