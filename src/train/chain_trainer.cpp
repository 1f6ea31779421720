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
  return count_passing(mark, sums) / static_cast<double>(sums.size());
}

}  // namespace

ChainTrainer::ChainTrainer(const Recipe& recipe, std::span<const Object> objects,
                           const std::vector<const LazyScene*>& scenes, Random random,
                           std::function<void(const TrainProgress&)> on_progress)
    : recipe_(recipe),
      objects_(objects),
      on_progress_(std::move(on_progress)),
      space_(recipe.features),
      miner_(scenes, kViews, random.fork(1), recipe.workers()),
      state_{.cascade = {.kind = space_.kind(),
                         .window = space_.window(),
                         .extras = Extras{.first_scale = recipe.first_scale, .margin = recipe.margin}},
             .random = random.fork(0),
             .negatives = Patches(space_.window())} {
  set_depth(recipe.depth.value_or(1));
}

bool ChainTrainer::fits(const ChainState& state) const {
  return state.cascade.kind == space_.kind() && state.cascade.window == space_.window() &&
         std::ranges::all_of(state.shortlist, [&](const Feature& one) { return space_.contains(one); }) &&
         std::ranges::all_of(state.false_alarms,
                             [&](const Origin& origin) { return origin.scene_index < scenes().size(); });
}

void ChainTrainer::resume(ChainState state) {
  state.cascade.extras = state_.cascade.extras;
  set_depth(state.depth);
  state_ = std::move(state);
  booster_->resume(state_.booster_work, state_.shortlist);
  miner_.resume(state_.miner);
  for (const StageSummary& stage : state_.summaries) trees_ += stage.trees;
}

void ChainTrainer::set_depth(int depth) {
  if (booster_) state_.other_work = work_done();
  BoostOptions options = recipe_.boost;
  options.depth = state_.depth = depth;
  booster_.emplace(space_, options);
}

Stop ChainTrainer::run(const std::function<void()>& on_stage) {
  for (;;) {
    report("drawing copies of the objects");
    if (static_cast<int>(state_.cascade.stages.size()) >= recipe_.most_stages) return Stop::most_stages;
    if (work_done() >= recipe_.work * (1 - kMiningShare / 2)) return Stop::work_done;
    if (const std::optional<Stop> stop = add_stage()) return *stop;
    state_.booster_work = booster_->work();
    state_.shortlist = booster_->shortlist();
    state_.miner = miner_.position();
    on_stage();
  }
}

std::optional<Stop> ChainTrainer::add_stage() {
  const Stopwatch clock;
  const bool is_first = state_.cascade.stages.empty();
  const PreparedCascade prepared(is_first ? open_cascade(state_.cascade.kind, state_.cascade.window)
                                          : state_.cascade);

  const Patches positives = draw_positives(objects_, recipe_.augmentation, recipe_.positives, prepared,
                                           Random(state_.random.next()), recipe_.workers());
  state_.other_work += static_cast<double>(recipe_.positives) *
                       (kWorkPerCopyPixel * state_.cascade.window.width * state_.cascade.window.height +
                        kWorkPerCopyTree * trees_);
  if (positives.empty() && is_first) {
    throw Error(
        "", "every object is too flat: Haar cascades pass over anything whose grey levels vary by 10 or less",
        "check that the boxes lie on the objects, or train with LBP features");
  }
  if (positives.empty()) return Stop::no_progress;

  StageSummary summary{.negatives_mined = static_cast<int>(refill_negatives(prepared, positives))};
  summary.reached_by = state_.pass_rate;
  if (state_.live_negatives == 0 ||
      (!is_first && static_cast<double>(state_.live_negatives) <
                        kFewestNegatives * static_cast<double>(recipe_.negatives))) {
    return Stop::no_false_alarms;
  }
  booster_->reset(positives, state_.negatives);
  Stage stage{.parent = static_cast<int>(state_.cascade.stages.size()) - 1, .chained = !is_first};
  if (!fit_stage(stage, summary)) return Stop::no_progress;
  keep_hard_negatives(pass_mark(stage));
  state_.nodes_per_window += state_.pass_rate * count_nodes(stage);
  state_.pass_rate *= std::max(summary.false_alarm_rate, 0.01);
  state_.cascade.stages.push_back(std::move(stage));
  summary.seconds = clock.seconds();
  state_.summaries.push_back(summary);
  if (!recipe_.depth && state_.depth == 1 && summary.trees == kMostStumps) set_depth(2);
  return {};
}

// Returns how many were mined. Any shortfall is made up with the hardest of those that earlier stages reject.
size_t ChainTrainer::refill_negatives(const PreparedCascade& prepared, const Patches& positives) {
  const double work_per_window = scan_work(state_.nodes_per_window);
  const double allowance = std::min(kMiningShare * recipe_.work, (recipe_.work - work_done()) * 0.7);
  Mined mined = miner_.mine(
      prepared,
      {.count = recipe_.negatives - std::min(state_.live_negatives, recipe_.negatives * 9 / 10),
       .most_windows = allowance / work_per_window,
       .expected_rate = state_.pass_rate,
       .on_progress = [&](double windows) { report("mining false alarms", windows * work_per_window); },
       .suspect_sum = state_.pass_rate < kRateForSuspicion
                          ? threshold_keeping(kSuspectShare, positives.sums())
                          : INFINITY,
       .mirrored_objects_are_false = recipe_.mirrored_objects_are_false});
  state_.false_alarms.insert(state_.false_alarms.end(), mined.origins.begin(), mined.origins.end());
  state_.other_work += mined.windows * work_per_window;
  state_.pass_rate = (mined.passed + 1) / (mined.windows + 1);

  const size_t count = mined.patches.size();
  const size_t kept = std::max(state_.live_negatives, recipe_.negatives - std::min(count, recipe_.negatives));
  mined.patches.append(state_.negatives.select([&](size_t i) { return i < kept; }));
  state_.negatives = std::move(mined.patches);
  state_.live_negatives += count;
  return count;
}

bool ChainTrainer::fit_stage(Stage& stage, StageSummary& summary) {
  // Nearly all of a scan's time goes on the stages that many windows reach. If those need many trees, and so
  // are dear, they may lose more copies: an object has many windows, and needs only one to get through.
  const double haste = state_.depth > 1 ? std::min(5 * state_.pass_rate, 1.0) : 0;

  const int most_trees = !recipe_.depth && state_.depth == 1 ? kMostStumps : recipe_.most_trees;
  do {
    report("boosting");
    std::optional<Tree> tree = booster_->add_tree(state_.random, state_.cascade.features);
    if (!tree) break;
    stage.trees.push_back(std::move(*tree));
    ++trees_;
    const bool is_dear = stage.trees.size() >= kTreesOfADearStage;
    stage.threshold = threshold_keeping(recipe_.hit_rate - haste * kMostHitsForSpeed * (is_dear ? 1 : 0.6),
                                        booster_->positive_sums());
    summary.false_alarm_rate =
        share_passing(pass_mark(stage), booster_->negative_sums().first(state_.live_negatives));
  } while (summary.false_alarm_rate > recipe_.false_alarm_rate &&
           static_cast<int>(stage.trees.size()) < most_trees && work_done() < recipe_.work);
  summary.trees = static_cast<int>(stage.trees.size());
  summary.hit_rate = share_passing(pass_mark(stage), booster_->positive_sums());
  return summary.trees > 0;
}

void ChainTrainer::keep_hard_negatives(float mark) {
  const std::span<const double> sums = booster_->negative_sums();
  const auto is_live = [&](size_t i) { return i < state_.live_negatives && sums[i] >= mark; };
  std::vector<size_t> order(sums.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rejected = std::stable_partition(order.begin(), order.end(), is_live);
  std::stable_sort(rejected, order.end(), [&](size_t a, size_t b) { return sums[a] > sums[b]; });
  Patches sorted(state_.cascade.window);
  for (const size_t i : order) sorted.add(state_.negatives[i], sums[i]);
  state_.negatives = std::move(sorted);
  state_.live_negatives = rejected - order.begin();
}

double ChainTrainer::work_done() const { return state_.other_work + kWorkPerSearchUnit * booster_->work(); }

void ChainTrainer::report(std::string_view activity, double extra_work) const {
  on_progress_({activity, std::min((work_done() + extra_work) / recipe_.work, 1.0),
                static_cast<int>(state_.cascade.stages.size()), trees_});
}

}  // namespace haarrier
