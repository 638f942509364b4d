#include "workflow/jobs/batch_guard.h"

#include "base/paths.h"
#include "image/image_file.h"

namespace tehon {
void refuse_foreign_picture(const Path& picture, std::string_view advice) {
    if (!has_bytes(picture) || has_stamp(picture)) return;
    const std::string refusal =
        fmt::format("{}: was not made by tehon, so it is not overwritten; {}", picture.string(), advice);
    Image image = with_context(refusal, [&] { return read_image(picture); });
    if (!image.metadata["Software"].starts_with("tehon ")) fail("{}", refusal);
}

void BatchGuard::refuse_input(const Path& picture, bool is_as_stamped) {
    if (!is_taken(picture)) return;
    if (is_as_stamped && !std::exchange(has_read_stamps_, true)) {
        survey([&](const BatchItem& item) {
            if (const std::optional<Stamp> stamp = read_stamp(item.output))
                inputs_.add(files_of(*stamp, item.scene));
        });
    } else if (!is_as_stamped && !std::exchange(has_loaded_scenes_, true)) {
        Cache cache;
        survey([&](const BatchItem& item) {
            SceneRequest request = with_overrides(item.scene, batch_.flags);
            request.lists_missing = true;
            inputs_.add(load_scene(request, cache).log.files);
            cache.drop_unused();
        });
    }
    if (inputs_.holds(picture))
        fail("{}: a scene of this batch reads this file, so it is not overwritten", picture.string());
}

void BatchGuard::survey(const std::function<void(const BatchItem&)>& add_inputs) const {
    for (size_t i = 0; i < batch_.items.size(); ++i) {
        // Else each shard of a long sequence would load all of it.
        if (batch_.kind == ItemKind::kFrame && !shard_.owns(i)) continue;
        fail_if_stopped();
        try {
            add_inputs(batch_.items[i]);
        } catch (const Error& error) {
            // A bad scene or stamp is reported when its own item comes to be rendered.
            if (error.blame() != Error::Blame::kInput) throw;
        }
    }
}
}  // namespace tehon
