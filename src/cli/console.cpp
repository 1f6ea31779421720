#include "cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "base/stopwatch.h"

namespace haarrier::cli {
namespace {

class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void clear() const {
    if (redraws_) print_message("\r\033[K");
  }

  void show(const TrainProgress& progress) {
    const double now = clock_.seconds();
    // The time left is judged from the work seen here, without reading the images or what a checkpoint held.
    if (!first_ && progress.done > 0) first_ = {now, progress.done};
    if (now - shown_at_ < (redraws_ ? 0.1 : 5)) return;
    shown_at_ = now;
    std::string line(progress.activity);
    if (first_) {
      line = fmt::format("{:3.0f}%  {} stages, {} trees, {}", 100 * progress.done, progress.stages,
                         progress.trees, line);
      if (const double since = progress.done - first_->done; since > 0.02)
        line += "; about " + duration((now - first_->seconds) / since * (1 - progress.done)) + " left";
    }
    print_message(redraws_ ? "\r" + line + "\033[K" : line + '\n');
  }

 private:
  struct Moment {
    double seconds;
    double done;
  };

  static std::string duration(double seconds) {
    return seconds < 100 ? fmt::format("{:.0f} s", seconds) : fmt::format("{:.0f} min", seconds / 60);
  }

  bool redraws_ = isatty(STDERR_FILENO) != 0;
  Stopwatch clock_;
  double shown_at_ = 0;
  std::optional<Moment> first_;
};

}  // namespace

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("", fmt::format("cannot write the results: {}", std::strerror(errno)),
                "make room, or send them elsewhere");
  }
}

void print_message(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void print_note(const std::string& note) { print_message("haarrier: note: " + note + '\n'); }

void print_notes(std::span<const std::string> notes) { std::ranges::for_each(notes, print_note); }

void print_error(const std::exception& error) { print_message(fmt::format("haarrier: {}\n", error.what())); }

Error with_origin(const Error& error, const std::string& origin) {
  const Problem& problem = error.problems().front();
  return origin.empty() ? error : Error(origin, problem.where + ": " + problem.cause, problem.fix);
}

Trained with_progress(TrainOptions options, const std::function<Trained(const TrainOptions&)>& run) {
  ProgressLine line;
  options.on_progress = [&](const TrainProgress& progress) { line.show(progress); };
  options.on_note = [&](const std::string& note) {
    line.clear();
    print_note(note);
  };
  return run(options);
}

}  // namespace haarrier::cli
