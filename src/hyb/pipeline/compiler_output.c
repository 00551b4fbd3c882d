#include "pipeline/compiler_output.h"

#include <stdio.h>
#include <string.h>

#include "base/files.h"

static const char directive[] = "#include \"";

StringList compiler_header_folders(const Plan *plan) {
  StringList folders = {0};
  if (*plan->source_directory) LIST_ADD(&folders, plan->source_directory);
  for (int i = 0; i < plan->sources.count; i++) {
    const char *folder = system_parent(plan->sources.items[i]);
    if (!list_contains(folders, folder)) LIST_ADD(&folders, folder);
  }
  return folders;
}

static const char *header_link_name(int index) {
  return string_format("user-headers.%d", index);
}

const char *compiler_header_link(const Plan *plan, int index) {
  return system_folder_alias(header_link_name(index), compiler_header_folders(plan).items[index]);
}

const char *compiler_include_option(void) {
  return string_format("-I%s", system_folder_alias("include", system_installed_path("include")));
}

/* Such a link often leads to a folder that holds it, which trips some tools, so it is made only if it is needed. */
bool compiler_link_headers(const Plan *plan, const char *source) {
  StringList folders =
      system_file_holds(source, directive, strlen(directive)) ? compiler_header_folders(plan) : (StringList){0};
  for (int i = 0; i < folders.count; i++)
    if (!system_make_folder_alias(header_link_name(i), folders.items[i])) return false;
  return true;
}

/* A PDB has no position for an attribute, so this goes by the text. */
static void show_requests(const Plan *plan, const char *header) {
  for (int i = 0; i < plan->sources.count; i++) {
    const char *text = system_read(plan->sources.items[i]).bytes;
    const char *match = text ? strstr(text, string_format("\"%s\"", header)) : NULL;
    if (!match) continue;
    int line = 1;
    const char *line_start = text;
    for (const char *at = text; at < match; at++) {
      if (*at != '\n') continue;
      line++;
      line_start = at + 1;
    }
    fprintf(stderr, "%s(%d,%d): note: '%s' is included for this line\n", plan->sources.items[i], line,
            (int)(match - line_start) + 1, header);
  }
}

void compiler_output_show(const Plan *plan, const char *source, const char *output) {
  StringList folders = compiler_header_folders(plan);
  for (int i = 0; i < folders.count; i++)
    output = text_replace(output, string_format("%s/", header_link_name(i)), string_format("%s/", folders.items[i]));
  fputs(output, stderr);

  const char *code = system_read(source).bytes;
  for (const char *at = code ? strstr(code, directive) : NULL; at; at = strstr(at, directive)) {
    at += strlen(directive);
    const char *header = string_format("%.*s", (int)strcspn(at, "\""), at);
    if (strstr(output, header)) show_requests(plan, header);
  }
}
