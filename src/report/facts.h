#pragma once
#include <span>
#include <string>
#include <vector>

#include "haarrier/report.h"

// What the terminal and the pages both say, worded once.
namespace haarrier {

struct Fact {
  std::string name;
  std::string value;
};

/// Rows of cells. The first row is the heading, and the first column names each row.
using Table = std::vector<std::vector<std::string>>;

/// Problems that have the same fix.
struct ProblemGroup {
  std::vector<std::string> lines;  ///< "where: cause"
  std::string fix;
};

/// A label or a file's name must not break a line or steer the terminal.
std::string printable(std::string text);
std::string size_text(Size size);
std::string percent(double share);
std::string_view features_name(FeatureKind kind);
std::string opencv_call(const OpenCvArguments& arguments);

std::vector<Fact> facts_of(const ModelSummary& model);
std::vector<Fact> facts_of(const DataSummary& data);
/// Empty if the boxes have no labels. It lists the commonest only.
Table label_table(const DataSummary& data);
Table comparison_table(std::span<const NamedEvaluation> models);

/// Gives up to `most` groups of up to `most` lines, and counts the rest.
std::vector<ProblemGroup> group_problems(std::span<const Problem> problems, size_t most);

}  // namespace haarrier
