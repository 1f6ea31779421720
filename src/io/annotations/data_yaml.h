#pragma once
#include <string>
#include <string_view>
#include <vector>

// The few entries of YOLO's data.yaml that matter here. The rest, which may hold a script, is not parsed.
namespace haarrier {

bool has_yaml_extension(std::string_view path);

/// The scalar, the list, or the map by numbers under a top-level key; empty if there is none.
std::vector<std::string> yaml_list(std::string_view text, std::string_view key);

/// Whether `path` is a YAML file that names classes.
bool is_data_yaml(const std::string& path);

/// The folder of the set that a data.yaml describes: its own, unless it leads to another that exists.
std::string root_of_data_yaml(const std::string& path);

}  // namespace haarrier
