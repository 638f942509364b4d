#include "workflow/batch.h"

#include <nlohmann/json.hpp>

#include "base/stopwatch.h"
#include "workflow/stamp.h"

namespace tehon {

std::vector<BatchResult> run_batch(const Suite& suite, const BatchOptions& options,
                                   const ProgressCallback& progress,
                                   const std::function<void(const BatchResult&)>& finished) {
    AssetCache cache;
    Stamps stamps;
    std::vector<BatchResult> results;
    for (const Case& item : suite.cases) {
        const Stopwatch clock;
        BatchResult& result = results.emplace_back(
            BatchResult{item.label(), options.folder / (item.label() + "." + item.format)});
        SceneRequest request = item.scene;
        request.overrides.insert(request.overrides.end(), options.overrides.begin(), options.overrides.end());
        try {
            if (!options.force && stamps.is_current(result.output, request)) {
                result.state = BatchResult::State::kUpToDate;
            } else {
                make_folders(result.output.parent_path());
                RenderOutcome outcome =
                    render_to_file(request, result.output, cache, progress,
                                   {{kPlatformKey, item.platform_changes_scene ? item.platform : "none"}});
                stamps.write(result.output, request, outcome.log);
                result.warnings = std::move(outcome.rendering.warnings);
                cache.drop_unused();
            }
        } catch (const Error& error) {
            result.state = BatchResult::State::kFailed;
            result.error = Error(error.blame(), fmt::format("case {}: {}", result.label, error.what()));
            if (!options.keep_going) throw Error(*result.error);
        }
        result.seconds = clock.seconds();
        finished(result);
    }
    return results;
}

Json to_json(const std::vector<BatchResult>& results) {
    const auto count = [&](BatchResult::State state) {
        return std::ranges::count(results, state, &BatchResult::state);
    };
    Json json = {{"rendered", count(BatchResult::State::kRendered)},
                 {"skipped", count(BatchResult::State::kUpToDate)},
                 {"failed", count(BatchResult::State::kFailed)}};
    for (const BatchResult& result : results) {
        Json& item = json["cases"].emplace_back(Json{{"name", result.label},
                                                     {"output", result.output.string()},
                                                     {"state", name_of(result.state)},
                                                     {"seconds", result.seconds},
                                                     {"warnings", result.warnings}});
        if (result.error) item["error"] = result.error->what();
    }
    return json;
}

}  // namespace tehon
