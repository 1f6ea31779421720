#include "detect/jury.h"

#include <bit>
#include <cmath>

#include "detect/judge.h"

namespace haarrier {
namespace {

// The share of the windows that a stage rejects. Putting off their panel by a stage saves as much of it.
constexpr double kDropOut = 0.4;
// Queueing has costs of its own, and the next panel may not be full.
constexpr double kStayBias = 1.6;

// Cycles for one node.
struct NodeCosts {
  double filter;
  double panel;
  double judge;
};
constexpr NodeCosts kHaarCosts{10, 12, 9};
constexpr NodeCosts kLbpCosts{22, 20, 20};

}  // namespace

// Takes a tile's candidates through the stages. They wait in a queue before each, from which panels are
// filled.
class Jury::Session {
 public:
  void run(const Jury& jury, const Tile& tile, std::vector<Candidate>& candidates) {
    jury_ = &jury;
    tile_ = &tile;
    lanes_ = panel_lanes();
    const int stages = static_cast<int>(jury.plans_.size());
    if (queues_.size() <= jury.plans_.size()) queues_.resize(stages + 1);
    for (std::vector<Waiting>& queue : queues_) queue.clear();
    panel_.reserve(panel_pitches(jury.window_).table / kPanelUnitsPerEntry * lanes_ * (jury.tilted_ ? 2 : 1));
    clear_panel(jury.window_, panel_.data());
    scratch_.reserve(jury.largest_tree_ * lanes_);

    // Most windows fail soon after where the filter left off. The few that do not then start again, exactly.
    end_ = stages -
           (jury.plans_.back().rough_mark == -INFINITY && stages > 1);  // A soft stage rules nothing out.
    enter(candidates);
    run_queues(/*exact=*/false);
    queues_[0] = queues_[end_];
    for (int stage = 1; stage <= stages; ++stage) queues_[stage].clear();
    end_ = stages;
    run_queues(/*exact=*/true);

    std::vector<Waiting>& passed = queues_[stages];
    std::sort(passed.begin(), passed.end(),
              [](const Waiting& a, const Waiting& b) { return a.position < b.position; });
    candidates.clear();
    for (const Waiting& window : passed) candidates.push_back({window.position, stages, window.sum});
  }

 private:
  struct Waiting {
    uint32_t position;
    uint32_t start;  // In the tile's pixels.
    float gain;
    double sum;
  };

  void enter(std::span<const Candidate> candidates) {
    const TileLayout& layout = tile_->layout();
    const int step = tile_->step();
    const auto stride = static_cast<uint32_t>(layout.stride);
    int y = 0;
    for (const Candidate& candidate : candidates) {
      while (candidate.position >= (y + 1) * stride) ++y;
      const auto x = static_cast<int>(candidate.position - y * stride) * step;
      const float gain = window_gain(jury_->kind_, layout, tile_->tables() + layout.table_offset(x, y));
      const auto start = static_cast<uint32_t>(y * tile_->pixels().stride + x);
      if (gain != 0)
        queues_[std::min(candidate.stage, end_)].push_back({candidate.position, start, gain, candidate.sum});
    }
  }

  // Those that pass every stage before end_ are left in its queue.
  void run_queues(bool exact) {
    PanelRun run{jury_->flat_, (exact ? jury_->nodes_ : jury_->sorted_nodes_).data(), panel_.data(),
                 scratch_.data(), exact};
    waiting_ = 0;
    for (int stage = 0; stage < end_; ++stage) waiting_ += queues_[stage].size();
    for (int stage = 0; waiting_ > 0; ++stage) {
      for (std::span<const Waiting> rest = queues_[stage]; !rest.empty();) {
        const size_t count = std::min(lanes_, rest.size());
        waiting_ -= count;
        run_panel(run, rest.first(count), stage);
        rest = rest.subspan(count);
      }
    }
  }

  // Goes on until so few are left that it pays to queue them for a fuller panel.
  void run_panel(PanelRun& run, std::span<const Waiting> windows, int stage) {
    std::array<uint32_t, kMostPanelLanes> starts{};
    for (size_t i = 0; i < windows.size(); ++i) {
      starts[i] = windows[i].start;
      run.gains[i] = windows[i].gain;
      run.sums[i] = windows[i].sum;
    }
    build_panel(tile_->pixels(), starts.data(), jury_->window_, jury_->tilted_, panel_.data());

    const std::vector<StagePlan>& plans = jury_->plans_;

    uint32_t live = (1U << windows.size()) - 1;
    for (bool goes_on = true; goes_on;) {
      live &=
          run_panel_stage(run, stage, run.exact ? run.flat.stages[stage].pass_mark : plans[stage].rough_mark);
      if (live == 0 || ++stage == end_) break;
      const double cost = plans[stage].in_panel;
      goes_on = waiting_ == 0 ||
                std::popcount(live) * (kDropOut * jury_->panel_cost_ + cost) * kStayBias > lanes_ * cost;
    }
    for (; live != 0; live &= live - 1) {
      const int lane = std::countr_zero(live);
      queues_[stage].emplace_back(windows[lane]).sum = run.sums[lane];
      waiting_ += stage < end_;
    }
  }

  const Jury* jury_ = nullptr;
  const Tile* tile_ = nullptr;
  size_t lanes_ = 0;
  size_t waiting_ = 0;
  int end_ = 0;
  std::vector<std::vector<Waiting>> queues_;
  Buffer<uint32_t> panel_;
  Buffer<float> scratch_;
};

Jury::Jury(const Cascade& cascade, const FlatCascade& flat, std::span<const HaarForm> forms, bool tilted)
    : flat_(flat), window_(cascade.window), kind_(cascade.kind), tilted_(tilted) {
  for (const Stage& stage : cascade.stages) {
    for (const Tree& tree : stage.trees) largest_tree_ = std::max(largest_tree_, tree.nodes.size());
  }
  const bool offsets_fit =
      panel_pitches(window_).table * (tilted ? 2 : 1) <= UINT16_MAX && largest_tree_ <= UINT16_MAX;
  if (cascade.kind == FeatureKind::hog || cascade.branches() || !offsets_fit) return;
  pack_nodes(cascade, forms);
  plan_stages(cascade);
}

void Jury::pack_nodes(const Cascade& cascade, std::span<const HaarForm> forms) {
  const Pitches pitches = panel_pitches(window_);
  nodes_.reserve(flat_.splits.size());
  for (const FlatSplit& split : flat_.splits) {
    const Feature& feature = cascade.features[split.feature];
    PanelNode& node = nodes_.emplace_back(PanelNode{
        .threshold = split.threshold, .leaves = split.leaves, .split = static_cast<int>(nodes_.size())});
    node.next = {static_cast<uint16_t>(split.next[0]), static_cast<uint16_t>(split.next[1])};
    if (kind_ == FeatureKind::haar && forms[split.feature].error == 0) {
      const HaarForm& form = forms[split.feature];
      node.shape = form.shape;
      node.weight = form.weights[0];
      for (size_t i = 0; i < form.corners.size(); ++i) {
        node.corners[i] = pitches.offset(feature.tilted ? kTilted : kUpright, form.corners[i]);
      }
    } else {
      std::copy_n(place_feature(cascade.kind, feature, pitches).corners.begin(), node.corners.size(),
                  node.corners.begin());
    }
  }
  sorted_nodes_.reserve(nodes_.size());
  for (const FlatStage& stage : flat_.stages) {
    for (const Shape shape : {Shape::edge, Shape::bar, Shape::checker, Shape::any_haar}) {
      const size_t first = sorted_nodes_.size();
      std::copy_if(nodes_.begin() + stage.starts.front(), nodes_.begin() + stage.starts.back(),
                   std::back_inserter(sorted_nodes_), [&](const PanelNode& node) {
                     return shape == (stage.only_stumps ? node.shape : Shape::edge);
                   });
      if (sorted_nodes_.size() > first)
        sorted_nodes_[first].run = static_cast<int>(sorted_nodes_.size() - first);
    }
  }
}

void Jury::plan_stages(const Cascade& cascade) {
  const int entries = window_.width * window_.height * (tilted_ ? 2 : 1);
  // A large panel spills out of the first-level cache.
  const double spill = std::clamp(entries / 700.0, 1.0, 1.5);
  const NodeCosts node = kind_ == FeatureKind::haar ? kHaarCosts : kLbpCosts;
  panel_cost_ = 4 * entries * spill + 500;
  all_in_panel_ = panel_cost_ + static_cast<double>(nodes_.size()) * node.panel * spill;
  all_in_judge_ = static_cast<double>(nodes_.size()) * node.judge;

  double lost = 0;
  for (size_t i = 0; i < flat_.stages.size(); ++i) {
    const FlatStage& stage = flat_.stages[i];
    double magnitude = 0;
    for (const Tree& tree : cascade.stages[i].trees) {
      const auto [low, high] = std::minmax_element(tree.leaves.begin(), tree.leaves.end());
      magnitude += std::max(-*low, *high);
    }
    if (!stage.chained) lost = 0;
    lost += magnitude < 0x1p127 ? magnitude * static_cast<double>(stage.starts.size()) * 0x1p-23 : INFINITY;
    const int nodes = stage.starts.back() - stage.starts.front();
    plans_.push_back({stage.pass_mark - lost, nodes * node.filter, nodes * node.panel * spill});
  }
}

bool Jury::should_take_over(int stage, size_t windows, size_t groups, int group_lanes) const {
  const double panels = 2.0 * windows / group_lanes;
  return !plans_.empty() &&
         panels * (kDropOut * panel_cost_ + plans_[stage].in_panel) < groups * plans_[stage].in_filter;
}

bool Jury::is_worth_it(size_t windows) const {
  return !plans_.empty() &&
         divide_up<size_t>(windows, panel_lanes()) * all_in_panel_ < windows * all_in_judge_;
}

void Jury::judge(const Tile& tile, std::vector<Candidate>& candidates) const {
  thread_local Session session;
  session.run(*this, tile, candidates);
}

}  // namespace haarrier
