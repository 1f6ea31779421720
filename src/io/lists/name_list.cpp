#include "io/lists/list_file.h"
#include "io/lists/list_text.h"
#include "io/text.h"

namespace haarrier {

ListFile parse_name_list(const std::filesystem::path& path, std::string_view text) {
  ListFile list{path};
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    std::string_view name = trim(line);
    if (name.empty() || name.starts_with('#')) continue;
    if (name.size() > 2 && (name[0] == '"' || name[0] == '\'') && name.back() == name[0]) {
      name = name.substr(1, name.size() - 2);
    }
    list.entries.push_back({std::string(name), place(path, number)});
  }
  return list;
}

}  // namespace haarrier
