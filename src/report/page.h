#pragma once
#include "report/facts.h"
#include "report/html.h"

// The parts that pages are built from.
namespace haarrier {

/// The whole file. `kind` stands above the title, or in its place if there is none.
std::string page(std::string_view kind, std::string_view title, const Html& body);

/// `lead` says in a sentence how to read it. Without a body there is no section.
Html section(std::string_view title, std::string_view lead, const Html& body);

/// Its parts stand side by side if there is room.
Html columns(const Html& parts);

/// Large figures, for the top of a page.
Html headline(std::span<const Fact> facts);
Html fact_list(std::span<const Fact> facts);
Html bullets(std::span<const std::string> lines);
Html all_clear(std::string_view text);
Html picture(GrayView image, std::string_view caption);

/// As a Table.
Html table(const std::vector<std::vector<Html>>& rows);
Html table(const Table& rows);

Html problems_section(std::span<const Problem> problems, std::span<const Problem> warnings);

}  // namespace haarrier
