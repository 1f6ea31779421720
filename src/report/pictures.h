#pragma once
#include <string>

#include "haarrier/image.h"

namespace haarrier {

/// The picture as a JPEG within a URL. It must not be empty.
std::string data_url(GrayView picture);

}  // namespace haarrier
