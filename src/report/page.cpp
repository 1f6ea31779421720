#include "report/page.h"

#include "base/embedded.h"
#include "io/text.h"
#include "report/pictures.h"

namespace haarrier {
namespace {

Html problem_list(std::span<const Problem> problems, std::string_view severity) {
  constexpr size_t kMost = 12;
  Html list;
  for (const ProblemGroup& group : group_problems(problems, kMost)) {
    list += html(R"(<div class="finding {}">{}<p><b>Fix:</b> {}</p></div>)", severity, bullets(group.lines),
                 group.fix);
  }
  return list;
}

}  // namespace

std::string page(std::string_view kind, std::string_view title, const Html& body) {
  const std::string_view heading = title.empty() ? kind : title;
  const Html head = html(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{} · haarrier</title>
)",
                         heading);
  const Html main = html("<main>\n<header><p>haarrier · {}</p><h1>{}</h1></header>\n{}</main>\n</html>\n",
                         kind, heading, body);
  return fmt::format("{}<style>\n{}{}</style>\n{}", head.text(), web_file("theme.css"),
                     web_file("report.css"), main.text());
}

Html section(std::string_view title, std::string_view lead, const Html& body) {
  if (body.empty()) return {};
  return html("<section><h2>{}</h2>{}{}</section>\n", title,
              lead.empty() ? Html() : html(R"(<p class="lead">{}</p>)", lead), body);
}

Html columns(const Html& parts) {
  return parts.empty() ? parts : html(R"(<div class="columns">{}</div>)", parts);
}

Html headline(std::span<const Fact> facts) {
  Html items;
  for (const Fact& fact : facts) items += html("<div><dt>{}</dt><dd>{}</dd></div>", fact.name, fact.value);
  return html(R"(<dl class="headline">{}</dl>)", items);
}

Html fact_list(std::span<const Fact> facts) {
  Html items;
  for (const Fact& fact : facts) items += html("<dt>{}</dt><dd>{}</dd>", fact.name, fact.value);
  return html(R"(<dl class="panel facts">{}</dl>)", items);
}

Html bullets(std::span<const std::string> lines) {
  Html items;
  for (const std::string& line : lines) items += html("<li>{}</li>", line);
  return lines.empty() ? items : html("<ul>{}</ul>", items);
}

Html all_clear(std::string_view text) { return html(R"(<p class="finding good">{}</p>)", text); }

Html picture(GrayView image, std::string_view caption) {
  return html(
      R"(<figure class="panel picture"><img src="{0}" alt="{1}"><figcaption>{1}</figcaption></figure>)",
      data_url(image), caption);
}

Html table(const std::vector<std::vector<Html>>& rows) {
  Html body;
  for (const auto& row : rows) {
    Html cells;
    for (const Html& cell : row)
      cells += body.empty() ? html("<th>{}</th>", cell) : html("<td>{}</td>", cell);
    body += html("<tr>{}</tr>", cells);
  }
  return rows.empty() ? body
                      : html(R"(<div class="panel scrolls" tabindex="0"><table>{}</table></div>)", body);
}

Html table(const Table& rows) {
  std::vector<std::vector<Html>> escaped;
  for (const auto& row : rows) {
    escaped.emplace_back();
    for (const std::string& cell : row) escaped.back().push_back(html("{}", cell));
  }
  return table(escaped);
}

Html problems_section(std::span<const Problem> problems, std::span<const Problem> warnings) {
  if (problems.empty() && warnings.empty()) return section("Problems", "", all_clear("None found."));
  return section(counted(problems.size(), "problem"), "These stop training and evaluation.",
                 problem_list(problems, "bad")) +
         section(counted(warnings.size(), "warning"), "These are allowed, but may not be meant.",
                 problem_list(warnings, "warn"));
}

}  // namespace haarrier
