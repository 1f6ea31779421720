#pragma once
#include "survey/rows.h"

// For the rows that time whole programs.
namespace haarrier::bench {

using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more);

/// Throws if the program fails.
std::function<void()> running(const Words& words);
/// `haarrier`, on one thread.
std::function<void()> ours(const Words& words);

/// `count` JPEG files of one size, which show the photos in turn.
Words write_photos(const Material& material, Size size, int count);

}  // namespace haarrier::bench
