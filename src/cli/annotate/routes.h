#pragma once
#include "cli/annotate/album.h"
#include "cli/annotate/http_server.h"
#include "cli/annotate/proposer.h"

namespace haarrier::cli {

/// Differs between folders and between files, and stays the same over a restart.
size_t identity(const Album& album);

/// Answers the page. A request names a photo by its key, never by a path.
Response route(Album& album, Proposer& proposer, const Request& request);

}  // namespace haarrier::cli
