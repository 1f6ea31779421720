#pragma once
#include <exception>
#include <thread>

#include "base/stopwatch.h"
#include "haarrier/train.h"

namespace haarrier {

/// Keeps the caller of a training informed, through the options' callbacks, and hears when it wants an end.
class Pulse {
 public:
  /// Thrown once, when the caller has asked for a stop and it is not held back.
  struct Stopping : std::exception {};
  /// Carries what a callback threw past the code that handles Error.
  struct Abandoned : std::exception, std::nested_exception {};

  explicit Pulse(const TrainOptions& options) : options_(options) {}

  void show(const TrainProgress& progress);
  /// Keeps the counts of stages and trees.
  void show(std::string_view activity, double done);
  /// Shows the progress again if that is due. On another thread than the caller's, it does nothing.
  void beat();
  void note(const std::string& text) const;

  /// While it is, a stop that is asked for waits.
  void hold_back_stop(bool holds) { holds_back_ = holds; }

  bool is_stopping() const { return is_stopping_; }
  double seconds() const { return since_start_.seconds(); }

 private:
  void tell();

  const TrainOptions& options_;
  std::thread::id caller_ = std::this_thread::get_id();
  TrainProgress progress_;
  Stopwatch since_start_;
  Stopwatch since_told_;
  bool is_stopping_ = false;
  bool holds_back_ = false;
  bool has_thrown_ = false;
};

/// Runs a training with a Pulse, whose exceptions become the caller's own or an Error.
Trained with_pulse(const TrainOptions& options, const std::function<Trained(Pulse&)>& work);

}  // namespace haarrier
