// What a loaded scene was made from.
#pragma once

#include "base/job_identity.h"
#include "load/keys/key.h"
#include "load/scene_file/scene_loader.h"

namespace tehon {
/// The resolved settings, the order of things, and each file's hash. A lookup that missed shows in which
/// files were read in its place.
Identity identity_of(const LoadedScene& loaded);
/// The same, and it knows which keys the request left to their defaults. That takes reading the scene's file
/// again.
Identity identity_for_any_build(const LoadedScene& loaded, const SceneRequest& request);

/// Of the scene key that `setting` starts with. Whatever is no scene key has the role that says nothing.
Role role_of(std::string_view setting);
/// Leaves out the settings that affect no more than this.
Identity without_keys_up_to(Affects most, const Identity& identity);
/// Whether 0.1.0 wrote this line of resolved settings for a key that was not given, with a value that would
/// now mean something else.
bool is_former_default(std::string_view setting);

uint64_t identity_of_bake(const LoadedScene& loaded);
}  // namespace tehon
