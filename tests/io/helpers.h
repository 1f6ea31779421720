#pragma once
#include <gmock/gmock.h>

#include <string>

#include "base/random.h"
#include "haarrier/cascade.h"
#include "haarrier/error.h"

namespace haarrier::io_test {

/// The message of the Error that `call` throws; empty if it throws none.
template <typename Call>
std::string error_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    for (const Problem& problem : error.problems()) {
      EXPECT_FALSE(problem.where.empty() || problem.fix.empty()) << error.what();
    }
    return error.what();
  }
  return "";
}

#define EXPECT_ERROR(statement, text) \
  EXPECT_THAT(::haarrier::io_test::error_of([&] { statement; }), testing::HasSubstr(text))

struct CascadeRecipe {
  FeatureKind kind = FeatureKind::haar;
  int most_nodes = 3;
  bool branches = false;
};

/// A cascade that every format for its kind holds as it is: each node has its own feature, the features
/// are in their pool's order and the leaves in the nodes' order. Some stages are chained.
Cascade storable_cascade(Random& random, const CascadeRecipe& recipe = {});

}  // namespace haarrier::io_test
