#pragma once
#include <span>
#include <string_view>

namespace haarrier {

struct BuiltInModel {
  std::string_view name;
  std::string_view bytes;  ///< Of its file.
};

/// The files of models/, which the build embeds.
std::span<const BuiltInModel> built_in_models();

}  // namespace haarrier
