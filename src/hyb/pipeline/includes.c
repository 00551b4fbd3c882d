#include "pipeline/includes.h"

#include <string.h>

#include "base/files.h"

static const char *after_blanks(const char *text) {
  return text + strspn(text, " \t");
}

/* What follows #include on this line, or null. */
static const char *operand_of(const char *line) {
  static const char mark[] = "\xEF\xBB\xBF", keyword[] = "include";
  line = after_blanks(text_starts_with(line, mark) ? line + strlen(mark) : line);
  if (*line != '#' || !text_starts_with(line = after_blanks(line + 1), keyword)) return NULL;
  return after_blanks(line + strlen(keyword));
}

static bool is_listed(StringList files, const char *path) {
  const char *real = system_resolve(path);
  FOR_EACH (file, files)
    if (text_equal(system_file_name(file), system_file_name(path)) && text_equal(system_resolve(file), real))
      return true;
  return false;
}

bool includes_collect(const char *path, StringList folders, StringList *files) {
  const char *text = is_listed(*files, path) ? NULL : system_read(path).bytes;
  if (!text) return true;
  LIST_ADD(files, path);
  for (const char *line = text; line; line = strchr(line, '\n')) {
    const char *operand = operand_of(line += *line == '\n');
    if (!operand) continue;
    if (*operand != '"' && *operand != '<')
      return report_error("%s: with NVRTC an #include must spell out its header, or a change to that would go unseen",
                          path);
    const char *name = string_format("%.*s", (int)strcspn(operand + 1, "\">\n"), operand + 1);
    StringList candidates = {0};
    LIST_ADD(&candidates, system_is_absolute(name) ? name : string_format("%s/%s", system_parent(path), name));
    FOR_EACH (folder, folders) LIST_ADD(&candidates, string_format("%s/%s", folder, name));
    FOR_EACH (candidate, candidates)
      if (system_status(candidate).is_file && !includes_collect(candidate, folders, files)) return false;
  }
  return true;
}
