#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command_line.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace haarrier::cli {
namespace {

using Outlines = std::vector<CommandOutline>;

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::string bash_script(const Outlines& commands) {
  std::string names, values, flags;
  for (const CommandOutline& command : commands) {
    names += command.name + ' ';
    std::string own, operands;
    for (const FlagOutline& flag : command.flags) {
      if (flag.names.empty()) {
        operands += fmt::format("{}", fmt::join(flag.choices, " "));
        continue;
      }
      own += fmt::format("{} ", fmt::join(flag.names, " "));
      if (!flag.takes_value) continue;
      const std::string action =
          flag.takes_path ? "return" : fmt::format("words='{}'", fmt::join(flag.choices, " "));
      for (const std::string& name : flag.names)
        values += fmt::format("    '{} {}') {} ;;\n", command.name, name, action);
    }
    flags += fmt::format("    '{} '*) [[ $word == -* ]] && words='{}' || {} ;;\n", command.name, own,
                         operands.empty() ? "return" : "words='" + operands + "'");
  }
  return fmt::format(R"(_haarrier() {{
  local word=$2 flag=$3 words
  # Bash makes three words of --flag=value.
  [[ $flag == = ]] && flag=${{COMP_WORDS[COMP_CWORD - 2]}}
  ((COMP_CWORD == 1)) && words='{}{} --help --version' || case "${{COMP_WORDS[1]}} $flag" in
{}{}    *) return ;;
  esac
  compopt +o default 2>/dev/null
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _haarrier haarrier
)",
                     names, fmt::join(tool_names(), " "), values, flags);
}

std::string zsh_script(const Outlines& commands) {
  const auto quoted = [](std::string_view text) { return '"' + escaped(text, "\"\\$`") + '"'; };
  std::string names, cases;
  for (const CommandOutline& command : commands) {
    names += "    " + quoted(command.name + ':' + command.purpose) + '\n';
    cases += fmt::format("  {}) _arguments", command.name);
    std::string operands = "_files";
    for (const FlagOutline& flag : command.flags) {
      const std::string action = flag.takes_path        ? "_files"
                                 : flag.choices.empty() ? " "
                                                        : fmt::format("({})", fmt::join(flag.choices, " "));
      if (flag.names.empty() && !flag.choices.empty()) operands = action;
      for (const std::string& name : flag.names) {
        cases += " \\\n    " + quoted(fmt::format("*{}[{}]{}", name, escaped(flag.help, "[]:\\"),
                                                  flag.takes_value ? ": :" + action : ""));
      }
    }
    cases += fmt::format(" \\\n    '*: :{}' ;;\n", operands);
  }
  return fmt::format(R"(#compdef haarrier
if ((CURRENT == 2)); then
  local -a subcommands=(
{}    {}
  )
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}  *) _files ;;
esac
)",
                     names, fmt::join(tool_names(), " "), cases);
}

std::string fish_script(const Outlines& commands) {
  const auto quoted = [](std::string_view text) { return '\'' + escaped(text, "'\\") + '\''; };
  std::string script =
      fmt::format("complete -c haarrier -n __fish_use_subcommand -f -a '{}'\n", fmt::join(tool_names(), " "));
  for (const CommandOutline& command : commands) {
    script += fmt::format("complete -c haarrier -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                          quoted(command.purpose));
    for (const FlagOutline& flag : command.flags) {
      if (flag.names.empty() && flag.choices.empty()) continue;
      script += fmt::format("complete -c haarrier -n '__fish_seen_subcommand_from {}'", command.name);
      for (const std::string& name : flag.names)
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (flag.takes_value) script += flag.takes_path ? " -r" : " -x";
      if (!flag.choices.empty()) script += fmt::format(" -a '{}'", fmt::join(flag.choices, " "));
      script += " -d " + quoted(flag.help) + '\n';
    }
  }
  return script;
}

}  // namespace

void declare_completions(Command& command) {
  using Writer = std::string (*)(const Outlines&);
  auto& write = command.keep<Writer>();
  command
      .add_choice<Writer>("SHELL", write, {{"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}},
                          "The shell")
      .required();
  command.run = [&] {
    print_result(write(outline_commands()));
    return 0;
  };
}

}  // namespace haarrier::cli
