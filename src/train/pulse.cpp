#include "train/pulse.h"

#include <utility>

#include "haarrier/error.h"

namespace haarrier {
namespace {

constexpr double kSecondsBetweenBeats = 0.05;

template <typename Callback>
void call(const Callback& callback) {
  try {
    callback();
  } catch (...) {
    throw Pulse::Abandoned();
  }
}

}  // namespace

void Pulse::show(const TrainProgress& progress) {
  const bool is_news = progress.activity != progress_.activity || progress.stages != progress_.stages;
  progress_ = progress;
  is_news ? tell() : beat();
}

void Pulse::show(std::string_view activity, double done) {
  show({activity, std::max(done, progress_.done), progress_.stages, progress_.trees});
}

void Pulse::beat() {
  if (std::this_thread::get_id() == caller_ && since_told_.seconds() >= kSecondsBetweenBeats) tell();
}

void Pulse::note(const std::string& text) const {
  if (options_.on_note) call([&] { options_.on_note(text); });
}

void Pulse::tell() {
  if (options_.on_progress) call([&] { options_.on_progress(progress_); });
  since_told_ = {};
  if (!is_stopping_ && options_.should_stop) {
    call([&] { is_stopping_ = options_.should_stop(); });
    if (is_stopping_ && (holds_back_ || progress_.stages > 0))
      note("stopping: a few seconds more make a usable model");
  }
  if (is_stopping_ && !holds_back_ && !std::exchange(has_thrown_, true)) throw Stopping();
}

Trained with_pulse(const TrainOptions& options, const std::function<Trained(Pulse&)>& work) {
  options.validate();
  Pulse pulse(options);
  try {
    return work(pulse);
  } catch (const Pulse::Abandoned& abandoned) {
    abandoned.rethrow_nested();
  } catch (const Pulse::Stopping&) {
    throw Error("", "training was stopped before it had a stage to make a model of",
                "run it again: nothing has been changed");
  }
}

}  // namespace haarrier
