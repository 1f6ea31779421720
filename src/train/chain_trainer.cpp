#include "train/chain_trainer.h"

#include <numeric>

#include "base/stopwatch.h"
#include "haarrier/error.h"
#include "samples/view.h"
#include "train/open_cascade.h"
#include "train/work.h"

namespace haarrier {
namespace {

// One stage's mining may take this share of all the work.
constexpr double kMiningShare = 0.1;
// With fewer false alarms than this share of those wanted, a stage would only learn them by heart.
constexpr double kFewestNegatives = 0.02;

// Once fewer windows than this pass, one that scores like this best share of the positives is suspect.
constexpr double kRateForSuspicion = 0.01;
constexpr double kSuspectShare = 0.5;
constexpr size_t kTreesOfADearStage = 16;
constexpr double kMostHitsForSpeed = 0.015;
// Stumps are cheapest to run. Once a stage needs this many, trees take over.
constexpr int kMostStumps = 24;

float threshold_keeping(double share, std::span<const double> sums) {
  std::vector<double> sorted(sums.begin(), sums.end());
  const auto lowest_kept =
      sorted.begin() + static_cast<ptrdiff_t>((1 - share) * static_cast<double>(sorted.size()));
  std::nth_element(sorted.begin(), lowest_kept, sorted.end());
  return static_cast<float>(*lowest_kept);
}

double share_passing(float mark, std::span<const double> sums) {
  return static_cast<double>(
             std::count_if(sums.begin(), sums.end(), [&](double sum) { return sum >= mark; })) /
         static_cast<double>(sums.size());
}

}  // namespace

ChainTrainer::ChainTrainer(const Recipe& recipe, std::span<const Object> objects,
                           const std::vector<const Scene*>& scenes, Random random,
                           const std::function<void(const TrainProgress&)>& on_progress)
    : recipe_(recipe),
      objects_(objects),
      random_(random.fork(0)),
      on_progress_(on_progress),
      space_(recipe.features),
      depth_(recipe.depth.value_or(1)),
      miner_(scenes, kViews, random.fork(1), recipe.boost.threads),
      cascade_{.kind = space_.kind(),
               .window = space_.window(),
               .extras = Extras{.first_scale = recipe.first_scale, .margin = recipe.margin}},
      negatives_(space_.window()) {
  set_depth(depth_);
}

void ChainTrainer::set_depth(int depth) {
  if (booster_) other_work_ = work_done();
  BoostOptions options = recipe_.boost;
  options.depth = depth_ = depth;
  booster_.emplace(space_, options);
}

Stop ChainTrainer::run() {
  for (;;) {
    if (const std::optional<Stop> stop = add_stage()) return *stop;
    if (static_cast<int>(cascade_.stages.size()) == recipe_.most_stages) return Stop::most_stages;
    if (work_done() >= recipe_.work * (1 - kMiningShare / 2)) return Stop::work_done;
  }
}

std::optional<Stop> ChainTrainer::add_stage() {
  const Stopwatch clock;
  const bool is_first = cascade_.stages.empty();
  const PreparedCascade prepared(is_first ? open_cascade(cascade_.kind, cascade_.window) : cascade_);

  const Patches positives = draw_positives(objects_, recipe_.augmentation, recipe_.positives, prepared,
                                           Random(random_.next()), recipe_.boost.threads);
  other_work_ +=
      static_cast<double>(recipe_.positives) *
      (kWorkPerCopyPixel * cascade_.window.width * cascade_.window.height + kWorkPerCopyTree * trees_);
  if (positives.empty() && is_first) {
    throw Error(
        "", "every object is too flat: Haar cascades pass over anything whose grey levels vary by 10 or less",
        "check that the boxes lie on the objects, or train with LBP features");
  }
  if (positives.empty()) return Stop::no_progress;

  StageSummary summary{.negatives_mined = static_cast<int>(refill_negatives(prepared, positives))};
  summary.reached_by = pass_rate_;
  if (live_negatives_ == 0 || (!is_first && static_cast<double>(live_negatives_) <
                                                kFewestNegatives * static_cast<double>(recipe_.negatives))) {
    return Stop::no_false_alarms;
  }
  booster_->reset(positives, negatives_);
  Stage stage{.parent = static_cast<int>(cascade_.stages.size()) - 1, .chained = !is_first};
  if (!fit_stage(stage, summary)) return Stop::no_progress;
  keep_hard_negatives(pass_mark(stage));
  nodes_per_window_ += pass_rate_ * count_nodes(stage);
  pass_rate_ *= std::max(summary.false_alarm_rate, 0.01);
  cascade_.stages.push_back(std::move(stage));
  summary.seconds = clock.seconds();
  summaries_.push_back(summary);
  if (!recipe_.depth && depth_ == 1 && summary.trees == kMostStumps) set_depth(2);
  return {};
}

// Returns how many were mined. Any shortfall is made up with the hardest of those that earlier stages reject.
size_t ChainTrainer::refill_negatives(const PreparedCascade& prepared, const Patches& positives) {
  const double work_per_window = scan_work(nodes_per_window_);
  const double allowance = std::min(kMiningShare * recipe_.work, (recipe_.work - work_done()) * 0.7);
  Mined mined = miner_.mine(
      prepared,
      {.count = recipe_.negatives - std::min(live_negatives_, recipe_.negatives * 9 / 10),
       .most_windows = allowance / work_per_window,
       .expected_rate = pass_rate_,
       .on_progress = [&](double windows) { report("mining false alarms", windows * work_per_window); },
       .suspect_sum =
           pass_rate_ < kRateForSuspicion ? threshold_keeping(kSuspectShare, positives.sums()) : INFINITY,
       .mirrored_objects_are_false = recipe_.mirrored_objects_are_false});
  false_alarms_.insert(false_alarms_.end(), mined.origins.begin(), mined.origins.end());
  other_work_ += mined.windows * work_per_window;
  pass_rate_ = (mined.passed + 1) / (mined.windows + 1);

  const size_t count = mined.patches.size();
  const size_t kept = std::max(live_negatives_, recipe_.negatives - std::min(count, recipe_.negatives));
  mined.patches.append(negatives_.select([&](size_t i) { return i < kept; }));
  negatives_ = std::move(mined.patches);
  live_negatives_ += count;
  return count;
}

bool ChainTrainer::fit_stage(Stage& stage, StageSummary& summary) {
  // Nearly all of a scan's time goes on the stages that many windows reach. If those need many trees, and so
  // are dear, they may lose more copies: an object has many windows, and needs only one to get through.
  const double haste = depth_ > 1 ? std::min(5 * pass_rate_, 1.0) : 0;

  const int most_trees = !recipe_.depth && depth_ == 1 ? kMostStumps : recipe_.most_trees;
  do {
    report("boosting");
    std::optional<Tree> tree = booster_->add_tree(random_, cascade_.features);
    if (!tree) break;
    stage.trees.push_back(std::move(*tree));
    ++trees_;
    const bool is_dear = stage.trees.size() >= kTreesOfADearStage;
    stage.threshold = threshold_keeping(recipe_.hit_rate - haste * kMostHitsForSpeed * (is_dear ? 1 : 0.6),
                                        booster_->positive_sums());
    summary.false_alarm_rate =
        share_passing(pass_mark(stage), booster_->negative_sums().first(live_negatives_));
  } while (summary.false_alarm_rate > recipe_.false_alarm_rate &&
           static_cast<int>(stage.trees.size()) < most_trees && work_done() < recipe_.work);
  summary.trees = static_cast<int>(stage.trees.size());
  summary.hit_rate = share_passing(pass_mark(stage), booster_->positive_sums());
  return summary.trees > 0;
}

void ChainTrainer::keep_hard_negatives(float mark) {
  const std::span<const double> sums = booster_->negative_sums();
  const auto is_live = [&](size_t i) { return i < live_negatives_ && sums[i] >= mark; };
  std::vector<size_t> order(sums.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rejected = std::stable_partition(order.begin(), order.end(), is_live);
  std::stable_sort(rejected, order.end(), [&](size_t a, size_t b) { return sums[a] > sums[b]; });
  Patches sorted(cascade_.window);
  for (const size_t i : order) sorted.add(negatives_[i], sums[i]);
  negatives_ = std::move(sorted);
  live_negatives_ = rejected - order.begin();
}

double ChainTrainer::work_done() const { return other_work_ + kWorkPerSearchUnit * booster_->work(); }

void ChainTrainer::report(std::string_view activity, double extra_work) const {
  if (!on_progress_) return;
  on_progress_({activity, std::min((work_done() + extra_work) / recipe_.work, 1.0),
                static_cast<int>(cascade_.stages.size()), trees_});
}

}  // namespace haarrier
