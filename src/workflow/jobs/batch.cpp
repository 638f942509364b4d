#include "workflow/jobs/batch.h"

#include "base/paths.h"
#include "image/image_file.h"
#include "workflow/jobs/batch_guard.h"
#include "workflow/jobs/batch_record.h"
#include "workflow/jobs/frames.h"
#include "workflow/jobs/manifest.h"

namespace tehon {
namespace {

std::string plan_of(const Batch& batch) {
    std::string text = plan_line("flags", {.overrides = batch.flags});
    for (const BatchItem& item : batch.items) {
        text += plan_line(fmt::format("{} as {} of {}", batch.label_of(item), item.output.filename().string(),
                                      item.scene.file.filename().string()),
                          item.scene);
    }
    return text;
}

/// An item on its way from the renderer to the writer.
struct StartedItem {
    size_t index;
    std::unique_ptr<RenderJob> job;  ///< Null if it is up to date, or has failed.
    std::optional<Stamp> stamp;
    std::map<std::string, uint64_t> inputs;
    std::optional<Error> error;
};

class BatchRunner {
public:
    BatchRunner(const Batch& batch, const BatchOptions& options,
                const std::function<void(const BatchResult&)>& finished)
        : batch_(batch),
          options_(options),
          finished_(finished),
          splits_tiles_(options.job.shard && batch.items.size() == 1),
          share_(splits_tiles_ ? Shard{} : options.job.shard.value_or(Shard{})),
          guard_(batch, share_) {
        make_folders(batch.folder);
        if (const std::optional<Shard> shard = options.job.shard) {
            manifest_.emplace(batch.folder / (batch.prefix + manifest_name(*shard)), JobKind::kPictures,
                              *shard, plan_of(batch), batch.items.size());
        }
    }

    BatchOutcome run() {
        for (size_t i = 0; i < batch_.items.size(); ++i) {
            if (!share_.owns(i)) continue;
            // Each picture is written while the next is rendered.
            StartedItem started = start(i);
            const bool has_failed = started.error.has_value();
            wait_for_writer();
            writer_ = std::async(std::launch::async, [this, started = std::move(started)]() mutable {
                finish(std::move(started));
            });
            if (has_failed) wait_for_writer();
        }
        wait_for_writer();
        if (manifest_) manifest_->write();
        return {batch_.kind, std::move(results_)};
    }

private:
    Path output_of(const BatchItem& item) const {
        if (!splits_tiles_) return item.output;
        return Path(item.output) +=
               fmt::format(".{}-of-{}.tiles", options_.job.shard->index + 1, options_.job.shard->count);
    }

    StartedItem start(size_t index) {
        const BatchItem& item = batch_.items[index];
        StartedItem started{index};
        try {
            fail_if_stopped();
            started.stamp = splits_tiles_ ? std::nullopt : stamp_of_picture(item.output);
            if (options_.force || !started.stamp ||
                !stamps_.is_up_to_date(*started.stamp, item.scene, batch_.flags)) {
                if (!splits_tiles_) guard_.refuse_input(item.output, started.stamp.has_value());
                if (!splits_tiles_ && !options_.force)
                    refuse_foreign_picture(item.output, "move it away, or give --force");
                started.job = render(item);
                started.stamp = stamps_.stamp_for(item.scene, batch_.flags, started.job->outcome.log);
            }
            if (manifest_) {
                started.inputs = files_of(*started.stamp, item.scene);
                started.inputs.emplace(item.scene.file, stamps_.documents.hash_of(item.scene.file));
            }
        } catch (const Error& error) {
            started.error = error;
        }
        return started;
    }

    /// Nothing unless the picture is the one that was stamped.
    std::optional<Stamp> stamp_of_picture(const Path& picture) const try {
        std::optional<Stamp> stamp = has_bytes(picture) ? read_stamp(picture) : std::nullopt;
        return stamp && stamp->picture_hash == hash_file(picture) ? stamp : std::nullopt;
    } catch (const Error& error) {
        options_.job.checkpoints.warn(fmt::format("{}; the picture is rendered again", error.what()));
        return {};
    }

    std::unique_ptr<RenderJob> render(const BatchItem& item) {
        JobOptions options = options_.job;
        if (!splits_tiles_) options.shard.reset();
        if (options.progress)
            options.progress = [&](std::string_view stage, double fraction) {
                options_.job.progress(fmt::format("{}: {}", batch_.label_of(item), stage), fraction);
            };
        make_folders(item.output.parent_path());
        auto job = std::make_unique<RenderJob>(request_for(item), output_of(item), cache_, options);
        job->metadata.insert(item.metadata.begin(), item.metadata.end());
        job->render();
        cache_.drop_unused();
        return job;
    }

    /// Goldens get committed, so they are compressed unless something says otherwise.
    SceneRequest request_for(const BatchItem& item) {
        SceneRequest request = with_overrides(item.scene, batch_.flags);
        const Node document = stamps_.documents.document_of(request);
        const Node* render = document.find("render");
        if (batch_.kind == ItemKind::kCase && (render == nullptr || (render->as<Node::Entries>() != nullptr &&
                                                                     render->find("compression") == nullptr)))
            request.overrides.push_back(parse_setting("render.compression", "zip", {"batch", "", false}));
        return request;
    }

    void finish(StartedItem started) {
        const BatchItem& item = batch_.items[started.index];
        BatchResult result{item.name, output_of(item), BatchResult::State::kUpToDate};
        try {
            if (started.job && !started.error) write(*started.job, *started.stamp, result);
        } catch (const Error& error) {
            started.error = error;
        }
        started.job.reset();
        if (const std::optional<Error>& error = started.error) {
            result.state = BatchResult::State::kFailed;
            result.error = Error(error->blame(), fmt::format("{}: {}", batch_.label_of(item), error->what()));
            if (!options_.keep_going || stop_signal() != 0) throw Error(*result.error);
        }
        if (manifest_) record(started, result);
        finished_(results_.emplace_back(std::move(result)));
    }

    void write(RenderJob& job, Stamp& stamp, BatchResult& result) const {
        job.write();
        stamp.picture_hash = hash_file(result.output);
        if (!splits_tiles_) write_stamp(result.output, stamp);
        result.state = BatchResult::State::kRendered;
        result.seconds = job.outcome.seconds;
        result.warnings = job.outcome.rendering.warnings;
    }

    void record(const StartedItem& started, const BatchResult& result) {
        const BatchItem& item = batch_.items[started.index];
        BatchRecord entry{batch_.kind, item.name, item.scene.frame, manifest_->name_for(item.output)};
        if (splits_tiles_) entry.tiles = manifest_->name_for(result.output);
        if (result.error) {
            entry.error = result.error->what();
        } else {
            entry.stamp = started.stamp;
            manifest_->add_file(result.output, started.stamp->picture_hash);
            manifest_->add_inputs(started.inputs, batch_.source.parent_path());
        }
        manifest_->add_record(started.index, to_json(entry));
    }

    void wait_for_writer() {
        if (writer_.valid()) writer_.get();
    }

    const Batch& batch_;
    const BatchOptions& options_;
    const std::function<void(const BatchResult&)>& finished_;
    bool splits_tiles_;
    Shard share_;  ///< Of the items.
    Cache cache_;
    Stamps stamps_;
    BatchGuard guard_;
    // Only the writer changes these two.
    std::optional<Manifest> manifest_;
    std::vector<BatchResult> results_;
    std::future<void> writer_;
};

}  // namespace

Batch batch_of_cases(const Suite& suite, const Path& file, const std::vector<Node>& flags,
                     const Path& folder) {
    Batch batch{ItemKind::kCase, {}, file, folder, "", flags};
    for (const Case& item : suite.cases) {
        batch.items.push_back({item.label(),
                               folder / (item.label() + "." + item.format),
                               item.scene,
                               {{kPlatformKey, item.platform_changes_scene ? item.platform : "none"}}});
    }
    return batch;
}

Batch batch_of_frames(const SceneRequest& request, const std::vector<int>& frames, const Path& pattern) {
    if (!is_frame_pattern(pattern) && frames.size() > 1)
        fail("{}: needs #### where the frame's number goes, as in out.####.exr", pattern.string());
    format_of(pattern);
    Batch batch{ItemKind::kFrame, {}, request.file, pattern.parent_path(), frame_prefix(pattern),
                request.overrides};
    for (const int frame : frames) {
        batch.items.push_back({std::to_string(frame),
                               is_frame_pattern(pattern) ? frame_path(pattern, frame) : pattern,
                               {.file = request.file, .frame = frame}});
    }
    return batch;
}

BatchOutcome run_batch(const Batch& batch, const BatchOptions& options,
                       const std::function<void(const BatchResult&)>& finished) {
    return BatchRunner(batch, options, finished).run();
}

Json to_json(const BatchOutcome& outcome) {
    const auto count = [&](BatchResult::State state) {
        return std::ranges::count(outcome.results, state, &BatchResult::state);
    };
    JobSeconds sum;
    Json items = Json::array();
    for (const BatchResult& result : outcome.results) {
        const JobSeconds& s = result.seconds;
        sum = {sum.load + s.load, sum.compile + s.compile, sum.render + s.render, sum.write + s.write};
        Json& item = items.emplace_back(Json{{"name", result.name},
                                             {"output", result.output.string()},
                                             {"state", name_of(result.state)},
                                             {"seconds", s.total()},
                                             {"warnings", result.warnings}});
        if (result.error) item["error"] = result.error->what();
    }
    return {{"rendered", count(BatchResult::State::kRendered)},
            {"skipped", count(BatchResult::State::kUpToDate)},
            {"failed", count(BatchResult::State::kFailed)},
            {"seconds", to_json(sum)},
            {outcome.kind == ItemKind::kFrame ? "frames" : "cases", items}};
}
}  // namespace tehon
