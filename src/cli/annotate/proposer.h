#pragma once
#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "haarrier/annotations.h"
#include "haarrier/detector.h"
#include "haarrier/train.h"

namespace haarrier::cli {

/// Trains a model in the background, and has it propose boxes. Proposals live only here, in memory, so
/// that none can be taken for a label. Any thread may call it.
class Proposer {
 public:
  enum class Work { idle, training, proposing };

  struct Status {
    int model = 0;  ///< Differs for each model; 0 if there is none.
    Work work = Work::idle;
    double done = 0;
    std::string label;  ///< That the model was trained for.
    std::string message;
    bool failed = false;
  };

  struct Tally {
    std::filesystem::path photo;
    size_t boxes = 0;
  };

  struct News {
    Status status;
    std::vector<Tally> tallies;
    size_t searched = 0;  ///< Photos so far, by this model.
  };

  using Photos = std::vector<std::filesystem::path>;

  explicit Proposer(TrainOptions options) : options_(std::move(options)) {}
  ~Proposer();

  /// Each returns at once, and ends with a search of the `remaining` photos.
  void use(Detector detector, const std::string& name, Photos remaining);
  void train(Annotations labelled, std::string label, Photos remaining);
  /// Abandons the work. The model before it stays.
  void stop() { stops_ = true; }

  /// Searches the photo now, unless that has been done.
  std::vector<Detection> proposals(const std::filesystem::path& photo);
  /// With the tallies that are new to one who knows `searched` of that `model`'s.
  News news(int model, size_t searched);

 private:
  void start(Work work, std::function<void()> job);
  void learn(const Annotations& labelled, const std::string& label);
  void adopt(Detector detector, const std::string& label, const std::string& message);
  void search(const Photos& photos);
  std::vector<Detection> find(const std::filesystem::path& photo, int threads);

  const TrainOptions options_;
  std::mutex starting_;
  std::thread worker_;
  std::atomic<bool> stops_ = false;

  std::mutex mutex_;  // For all below.
  Status status_;
  std::optional<Detector> detector_;
  std::map<std::filesystem::path, std::vector<Detection>> found_;
  std::vector<Tally> tallies_;
};

}  // namespace haarrier::cli
