#pragma once
#include <string>
#include <string_view>

namespace haarrier {

inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

/// Throws Error if the data is damaged or cut off, or unpacks to more than `limit` bytes.
std::string gunzip(std::string_view bytes, size_t limit);

/// The header holds no name and no time, so equal texts give equal bytes.
std::string gzip(std::string_view text);

}  // namespace haarrier
