#include "cli/tools/flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "io/text.h"

namespace haarrier::cli {
namespace {

// Flags that tutorials pass to the wrong tool, in pairs that mean the same.
constexpr std::pair<std::string_view, std::string_view> kTwins[] = {{"npos", "numPos"},
                                                                    {"nneg", "numNeg"},
                                                                    {"nstages", "numStages"},
                                                                    {"minhitrate", "minHitRate"},
                                                                    {"maxfalsealarm", "maxFalseAlarmRate"},
                                                                    {"weighttrimming", "weightTrimRate"},
                                                                    {"nsplits", "maxDepth"},
                                                                    {"mem", "precalcValBufSize"}};
constexpr std::string_view kOtherFlags =
    " sym nonsym eqw err maxtreesplits minpos bg-vecfile precalcIdxBufSize baseFormatSave"
    " acceptanceRatioBreakValue stageType featureType maxWeakCount bt mode data vec bg info img num bgcolor"
    " bgthresh inv randinv maxidev maxxangle maxyangle maxzangle show maxscale pngoutput maxSizeDiff"
    " maxPosDiff sf nos rs ni ";

bool is_flag(std::string_view word) { return word.size() > 1 && word[0] == '-' && !parse_decimal(word); }

double read_number(std::string_view name, const std::string& word, double least, double most, bool whole) {
  const std::optional<double> value = parse_decimal(word);
  if (value && *value >= least && *value <= most && (!whole || *value == std::floor(*value))) return *value;
  const std::string range =
      most >= INT_MAX ? fmt::format("of at least {}", least) : fmt::format("from {} to {}", least, most);
  throw WrongCall(fmt::format("-{} cannot be \"{}\"", name, word),
                  fmt::format("give a {}number {}", whole ? "whole " : "", range));
}

}  // namespace

void Flags::text(std::string_view name, std::string& value, std::string_view help) {
  flags_.push_back(
      {name, Takes::one, value.empty() ? "PATH" : value, std::string(help), [&](const std::string& word) {
         if (word.empty()) throw WrongCall("a path is empty", "check the variables in the command");
         value = word;
       }});
}

void Flags::integer(std::string_view name, int& value, int least, int most, std::string_view help) {
  flags_.push_back(
      {name, Takes::one, std::to_string(value), std::string(help), [=, &value](const std::string& word) {
         value = static_cast<int>(read_number(name, word, least, most, true));
       }});
}

void Flags::real(std::string_view name, double& value, double least, double most, std::string_view help) {
  flags_.push_back(
      {name, Takes::one, fmt::format("{:g}", value), std::string(help),
       [=, &value](const std::string& word) { value = read_number(name, word, least, most, false); }});
}

void Flags::toggle(std::string_view name, std::function<void()> set, std::string_view help) {
  flags_.push_back(
      {name, Takes::nothing, "", std::string(help), [set = std::move(set)](const std::string&) { set(); }});
}

void Flags::list(std::string_view name, std::string_view shown, Words& values, std::string_view help) {
  flags_.push_back({name, Takes::many, std::string(shown), std::string(help),
                    [&](const std::string& word) { values.push_back(word); }});
}

void Flags::threads(int& count) {
  integer("numThreads", count, -1, INT_MAX, "The most threads; 0 uses every core");
  alias("threads");
}

void Flags::one_of(std::string_view name, const Words& words, std::string_view current,
                   std::function<void(size_t)> set, std::string_view help) {
  flags_.push_back({name, Takes::one, std::string(current),
                    fmt::format("{}: {}", help, fmt::join(words, ", ")),
                    [=, set = std::move(set)](const std::string& word) {
                      set(find_choice(fmt::format("-{}", name), word, words));
                    }});
}

const Flags::Flag* Flags::find(std::string_view name) const {
  for (const Flag& flag : flags_) {
    if (!name.empty() && (flag.name == name || flag.alias == name)) return &flag;
  }
  return nullptr;
}

// Warns of another tool's flag, and refuses any other word.
void Flags::pass_over(const std::string& word, std::string_view name,
                      std::span<const std::string>& rest) const {
  bool is_known = mentions(kOtherFlags, fmt::format(" {} ", name));
  std::string_view meant;
  for (const auto& [old_name, new_name] : kTwins) {
    if (name != old_name && name != new_name) continue;
    is_known = true;
    meant = name == old_name ? new_name : old_name;
  }
  if (!is_known || !is_flag(word)) {
    Words names;
    for (const Flag& flag : flags_) names.emplace_back(flag.name);
    throw WrongCall(fmt::format("\"{}\" is not a flag of this tool", word),
                    suggest(name, names, "-", "see --help"));
  }
  std::string ignored = word;
  if (!rest.empty() && !is_flag(rest[0])) {
    ignored += ' ' + rest[0];
    rest = rest.subspan(1);
  }
  print_note(fmt::format("{} is ignored, as it belongs to another of OpenCV's tools{}", ignored,
                         find(meant) ? fmt::format("; here, write -{}", meant) : ""));
}

void Flags::take_flag(std::span<const std::string>& rest) {
  const std::string& word = rest[0];
  rest = rest.subspan(1);
  if (operands_ && !is_flag(word)) return operands_->push_back(word);
  const size_t equals = word.find('=');
  std::string_view name = std::string_view(word).substr(0, equals);
  name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
  const Flag* flag = find(name);
  if (!flag) return pass_over(word, name, rest);
  if (!is_flag(word)) print_note(fmt::format("\"{0}\" lacks its dash; it is taken as -{0}", word));
  given_.insert(flag->name);
  if (equals != std::string::npos) {
    if (flag->takes == Takes::nothing)
      throw WrongCall(fmt::format("-{} takes no value", name), "give it alone, or leave it out");
    return flag->set(word.substr(equals + 1));
  }
  if (flag->takes == Takes::nothing) return flag->set("");
  size_t count = std::find_if(rest.begin(), rest.end(), is_flag) - rest.begin();
  if (flag->takes == Takes::one) {
    if (count == 0)
      throw WrongCall(word + " has no value", fmt::format("write, say, {} {}", word, flag->shown));
    count = 1;
  }
  for (const std::string& value : rest.first(count)) flag->set(value);
  rest = rest.subspan(count);
}

bool Flags::parse(const Words& words) {
  const auto asks_for_help = [&](const std::string& word) {
    return word == "--help" || word == "-help" || word == "--usage" || word == "-?" ||
           (word == "-h" && (words.size() == 1 || !find("h")));
  };
  if (words.empty() || std::any_of(words.begin(), words.end(), asks_for_help)) {
    print_usage();
    return false;
  }
  for (std::span<const std::string> rest = words; !rest.empty();) take_flag(rest);
  return true;
}

void Flags::require(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (!given(name))
      throw WrongCall(fmt::format("-{} is missing", name),
                      fmt::format("add -{} {}. {}", name, find(name)->shown, find(name)->help));
  }
}

void Flags::print_usage() const {
  std::string text = "Usage: " + usage_ + "\n\n";
  for (const Flag& flag : flags_) {
    const std::string alias = flag.alias.empty() ? "" : fmt::format(", -{}", flag.alias);
    text += fmt::format("  {:32} {}\n", fmt::format("-{}{} {}", flag.name, alias, flag.shown), flag.help);
  }
  print_result(text + "\nExample:\n  " + example_ + "\n");
}

}  // namespace haarrier::cli
