#include "base/programs.h"

const char *system_find_program(const char *name) {
  char path[SYSTEM_PATH_BYTES];
  return system_search_program(name, path) ? string_format("%s", path) : NULL;
}

static const char *const *ending_with_null(StringList list) {
  const char **words = NEW_ARRAY(memory_arena(), const char *, list.count + 1);
  FOR_EACH (word, list) words[word_index] = word;
  return words;
}

static int start(StringList command, FILE *output, FILE *errors) {
  fflush(stdout);
  int process = system_spawn(ending_with_null(command), output, errors);
  if (!process) report_failure("run", command.items[0]);
  return process;
}

int system_start(StringList command, const char *log) {
  if (!log) return start(command, NULL, NULL);
  FILE *stream = system_open_to_write(log);
  if (!stream) {
    report_failure("write", log);
    return 0;
  }
  int process = start(command, stream, stream);
  fclose(stream);
  return process;
}

int system_start_client(StringList command, StringList variables) {
  fflush(stdout);
  int process = system_spawn_client(ending_with_null(command), ending_with_null(variables));
  if (!process) report_failure("run", command.items[0]);
  return process;
}

const char *system_server_name(const char *program) {
  char identity[SYSTEM_IDENTITY_BYTES];
  system_server_identity(program, identity);
  return string_format("hyb-%s", identity);
}

bool system_finish(int process, const char *program) {
  ProcessEnd end;
  if (!system_await_process(process, &end)) return report_failure("wait for", program);
  return end.signal ? report_error("'%s' was stopped: %s", program, end.signal) : end.status == 0;
}

static const char *read_from_start(FILE *stream) {
  Text text = {.arena = memory_arena()};
  char piece[BUFSIZ];
  if (fseek(stream, 0, SEEK_SET) != 0) return NULL;
  while (!feof(stream) && !ferror(stream)) text_add_bytes(&text, piece, fread(piece, 1, sizeof piece, stream));
  return ferror(stream) ? NULL : text_string(&text);
}

const char *system_capture(StringList command) {
  FILE *output = system_open_temporary();
  if (!output) {
    report_failure("keep the output of", command.items[0]);
    return NULL;
  }
  int process = start(command, output, NULL);
  const char *text = process && system_finish(process, command.items[0]) ? read_from_start(output) : NULL;
  fclose(output);
  return text;
}
