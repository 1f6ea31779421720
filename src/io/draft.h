#pragma once
#include <filesystem>
#include <optional>
#include <string_view>

#include "io/descriptor.h"
#include "io/file.h"

namespace haarrier {

/// A new file beside `path`, which either takes its place or is removed. Where the system allows, it has no
/// name until it is whole, so that a kill leaves nothing. Elsewhere it is hidden, and locked while in use.
class Draft {
 public:
  /// With `needs_name`, another program can write it.
  explicit Draft(const std::filesystem::path& path, bool needs_name = false);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& name() const { return name_; }
  std::filesystem::path folder() const { return target_.parent_path(); }

  void write(std::string_view bytes) const;
  void publish(Flush flush);

 private:
  template <typename Create>
  void take_name(const Create& create);

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< Where `path_` leads, if it is a link.
  std::filesystem::path name_;
  std::optional<mode_t> replaced_mode_;  ///< The permissions of the file that is there, if one is.
  Descriptor file_;
};

}  // namespace haarrier
