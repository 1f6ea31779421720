#include "cli/annotate/annotator.h"

#include <fmt/format.h>
#include <spawn.h>
#include <unistd.h>

#include "cli/annotate/choose_file.h"
#include "cli/annotate/routes.h"
#include "cli/console.h"

namespace haarrier::cli {
namespace {

// Below the ports that the system hands out.
constexpr int kFirstPort = 20000;
constexpr int kPorts = 10000;

// The same port after a restart lets an open tab save what it still holds.
int listen(HttpServer& server, const Album& album, std::optional<int> wanted) {
  int port = server.listen(wanted.value_or(kFirstPort + identity(album) % kPorts));
  if (port == 0 && !wanted) port = server.listen(0);
  if (port != 0) return port;
  throw Error(
      "",
      fmt::format("cannot listen on port {}: {}", wanted.value_or(0), std::generic_category().message(errno)),
      "choose another --port, or leave it out");
}

// Only for someone at a desktop's terminal. In a session of its own, the browser outlives Ctrl+C.
void open_browser(const std::string& address) {
  if (!isatty(STDOUT_FILENO) || (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY"))) return;
  const char* words[] = {"xdg-open", address.c_str(), nullptr};
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  posix_spawnp(nullptr, words[0], nullptr, &attributes, const_cast<char**>(words), environ);
  posix_spawnattr_destroy(&attributes);
}

std::string tally(Album& album) {
  const size_t labelled = album.labelled().images.size();
  return fmt::format("{} of {} photos are labelled in {}", labelled, labelled + album.unlabelled().size(),
                     album.file().native());
}

}  // namespace

void run_annotator(const AnnotatorOptions& options) {
  Album album(
      options.folder, !options.is_opencv_tool,
      options.is_opencv_tool ? open_info_file(options.output) : choose_file(options.folder, options.output));
  print_notes(album.notes());
  Proposer proposer(options.training);
  if (!options.model.path.empty())
    proposer.use(options.model.load_detector(), options.model.path, album.unlabelled());

  HttpServer server([&](const Request& request) { return route(album, proposer, request); });
  const std::string address = fmt::format("http://127.0.0.1:{}/", listen(server, album, options.port));
  print_message(tally(album) + ". Every change is saved at once.\nOpen this page, and end with Ctrl+C:\n");
  print_result(address + '\n');
  if (options.opens_browser) open_browser(address);
  server.run();
  print_message(fmt::format("\n{}.\n", tally(album)));
}

}  // namespace haarrier::cli
