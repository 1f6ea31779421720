#include "train/checkpoint_file.h"

#include <fmt/format.h>

#include "io/file.h"

namespace haarrier {

CheckpointFile::CheckpointFile(std::filesystem::path path, Pulse& pulse)
    : path_(std::move(path)), pulse_(pulse) {
  if (path_.empty()) return;
  std::error_code missing;
  if (std::filesystem::exists(path_, missing) &&
      !(is_file(path_) && looks_like_checkpoint(MappedFile(path_).bytes()))) {
    throw Error(path_, "is not a checkpoint, but training would keep its checkpoint here",
                "move it away, or choose another name for the output");
  }
  check_writable(path_);
}

std::optional<ChainState> CheckpointFile::resume(const Fingerprint& fingerprint,
                                                 const std::function<bool(const ChainState&)>& fits) {
  fingerprint_ = fingerprint;
  if (!is_file(path_)) return {};
  const auto pass_over = [&](std::string_view reason) {
    pulse_.note(fmt::format("{} {}; starting afresh", path_.native(), reason));
    return std::nullopt;
  };
  const std::string bytes = read_file(path_);
  Checkpoint found;
  try {
    found = parse_checkpoint(bytes);
  } catch (const Error& error) {
    return pass_over(error.problems().front().cause);
  }
  if (found.fingerprint.options != fingerprint.options) return pass_over("is from a run with other options");
  if (found.fingerprint.data != fingerprint.data)
    return pass_over("is from a run with other images or boxes");
  if (!fits(found.state)) return pass_over("is damaged: it does not fit this training");
  pulse_.note(fmt::format("resuming after stage {}, from {}", found.state.summaries.size(), path_.native()));
  return std::move(found.state);
}

void CheckpointFile::save(const ChainState& state) {
  if (path_.empty()) return;
  flush();
  // Where no thread can be started, flush does the writing.
  writing_ = std::async(std::launch::async | std::launch::deferred,
                        [this, bytes = encode_checkpoint(fingerprint_, state)] { write_file(path_, bytes); });
}

void CheckpointFile::flush() {
  if (!writing_.valid()) return;
  while (writing_.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout) pulse_.beat();
  try {
    std::exchange(writing_, {}).get();
  } catch (const Error& error) {
    if (std::exchange(has_failed_, true)) return;
    pulse_.note(fmt::format("{}: {}; training goes on, but cannot be resumed from here", path_.native(),
                            error.problems().front().cause));
  }
}

void CheckpointFile::remove() {
  if (writing_.valid()) writing_.wait();
  std::error_code missing;
  std::filesystem::remove(path_, missing);
}

}  // namespace haarrier
