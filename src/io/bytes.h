#pragma once
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace haarrier {

inline const uint8_t* unsigned_data(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

/// An integer of `size` bytes, at most four.
inline uint32_t load_little_endian(const uint8_t* bytes, int size) {
  uint32_t value = 0;
  for (int i = 0; i < size; ++i) value |= uint32_t{bytes[i]} << (8 * i);
  return value;
}

inline uint32_t load_big_endian(const uint8_t* bytes, int size) {
  uint32_t value = 0;
  for (int i = 0; i < size; ++i) value = value << 8 | bytes[i];
  return value;
}

inline void append_big_endian(std::string& bytes, uint32_t value, int size) {
  while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
}

inline void append_little_endian(std::string& bytes, uint32_t value, int size) {
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
}

}  // namespace haarrier
