// Unity's text assets. The boundary to yaml-cpp.
#pragma once

#include <yaml-cpp/yaml.h>

#include "load/inputs.h"

namespace tehon {

/// The body of each document that has this top key, such as "Material". Fails if there is none.
std::vector<YAML::Node> unity_objects(Inputs& inputs, const Path& path, const std::string& type);

/// Each fails, naming the key, if it is absent or not what it should be.
YAML::Node member(const YAML::Node& object, const std::string& key);
double number_of(const YAML::Node& object, const std::string& key);

/// The asset whose .meta file has this GUID, in the project that `near` lies in.
std::optional<Path> find_by_guid(Inputs& inputs, const Path& near, const std::string& guid);

/// The folder that holds Assets, or else the file's own.
Path project_root(const Path& file);

}  // namespace tehon
