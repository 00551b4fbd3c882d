/* An entry is the file KEY-CHECKSUM, which holds a depfile, a log and an output, apart by NULs. CHECKSUM is the digest
 * of that content and of the headers in the depfile, so a damaged entry misses just as one with other headers does. */
#include "steps/cache.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/programs.h"
#include "steps/depfile.h"
#include "steps/toolchain.h"

#define FOLDER "cache"
enum { MOST_ENTRIES = 32, MOST_BYTES = 256 << 20 };

/* FNV-1a, 128 bits wide. */
__extension__ typedef unsigned __int128 Digest;

static Digest new_digest(void) {
  return (Digest)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
}

static void add_bytes(Digest *digest, const void *bytes, size_t size) {
  Digest value = *digest;
  for (size_t i = 0; i < size; i++) value = (value ^ ((const unsigned char *)bytes)[i]) * ((Digest)1 << 88 | 0x13b);
  *digest = value;
}

static void add_text(Digest *digest, const char *text) {
  add_bytes(digest, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void add_content(Digest *digest, FileContent content) {
  add_text(digest, content.bytes ? string_format("%zu", content.size) : NULL);
  if (content.bytes) add_bytes(digest, content.bytes, content.size);
}

/* Programs are too large to read each time. */
static void add_identity(Digest *digest, const char *path) {
  FileStatus status = system_status(path);
  add_text(digest, string_format("%" PRId64 " %" PRId64 " %s", status.size, status.changed, path));
}

static const char *digest_text(Digest digest) {
  return string_format("%016" PRIx64 "%016" PRIx64, (uint64_t)(digest >> 64), (uint64_t)digest);
}

const char *cache_key(const Plan *plan, const Step *step) {
  const char *compiler = step->command.items[0];
  Digest digest = new_digest();
  /* Debug information holds the folder. */
  add_text(&digest, system_resolve("."));
  add_text(&digest, toolchain_environment(plan, compiler));
  StringList words = toolchain_words(plan, step), files = toolchain_files(plan, step), command = {0};
  FOR_EACH (word, words) {
    if (*word == '-' && (strstr(word, "-keep") || strstr(word, "-save-temps"))) return NULL;
    add_text(&digest, word);
  }
  FOR_EACH (input, step->inputs) add_content(&digest, system_read(input));
  LIST_ADD(&files, compiler);
  FOR_EACH (file, files) add_identity(&digest, file);
  /* The command may be a wrapper, which stays the same when the compiler behind it is updated. */
  LIST_ADD(&command, compiler, "--version");
  add_text(&digest, system_capture(command));
  return digest_text(digest);
}

static const char *entry_path(const Plan *plan, const Step *step, const char *key, FileContent entry) {
  Digest digest = new_digest();
  add_content(&digest, entry);
  StringList headers = depfile_parse(entry.bytes);
  StringList shadowing = toolchain_shadowing_paths(plan, step, headers);
  FOR_EACH (header, headers) add_content(&digest, system_read(header));
  FOR_EACH (path, shadowing)
    if (system_status(path).exists) add_text(&digest, path);
  return string_format(FOLDER "/%s-%s", key, digest_text(digest));
}

bool cache_restore(const Plan *plan, const Step *step, const char *key, const char *log) {
  StringList paths = system_list(FOLDER, "");
  for (int i = 0; i < paths.count; i++) {
    if (!text_starts_with(system_file_name(paths.items[i]), key)) continue;
    FileContent entry = system_read(paths.items[i]);
    if (!entry.bytes || !text_equal(paths.items[i], entry_path(plan, step, key, entry))) continue;
    const char *printed = entry.bytes + strlen(entry.bytes) + 1;
    const char *output = printed + strlen(printed) + 1;
    return system_write(step->depfile, entry.bytes) && system_write(log, printed) &&
           system_write_content(step->outputs.items[0],
                                (FileContent){output, entry.size - (size_t)(output - entry.bytes)}) &&
           system_touch(paths.items[i]);
  }
  return false;
}

/* A user's header may ask about a file that it does not include, or about the clock. The system's only ask about each
 * other. */
static bool depends_on_more(const char *header) {
  const char *text = system_read(header).bytes;
  return text && (strstr(text, "__has_include") || strstr(text, "__DATE__") || strstr(text, "__TIME"));
}

static int compare_recent_first(const void *left, const void *right) {
  int64_t first = system_status(*(const char *const *)left).modified;
  int64_t second = system_status(*(const char *const *)right).modified;
  return (first < second) - (first > second);
}

static bool trim(void) {
  StringList paths = system_list(FOLDER, "");
  if (paths.count > 0) qsort((void *)paths.items, (size_t)paths.count, sizeof *paths.items, compare_recent_first);
  int64_t bytes = 0;
  for (int i = 0; i < paths.count; i++) {
    bytes += system_status(paths.items[i]).size;
    if ((i >= MOST_ENTRIES || bytes > MOST_BYTES) && !system_remove(paths.items[i])) return false;
  }
  return true;
}

bool cache_store(const Plan *plan, const Step *step, const char *key, const char *log, int64_t started) {
  const char *rule = system_read(step->depfile).bytes;
  const char *printed = system_read(log).bytes;
  FileContent output = system_read(step->outputs.items[0]);
  if (!rule || !printed || !output.bytes) return true;
  StringList headers = depfile_parse(rule);
  StringList own = toolchain_own_headers(plan, step, headers);
  FOR_EACH (header, own)
    if (depends_on_more(header)) return true;

  size_t size = strlen(rule) + 1 + strlen(printed) + 1 + output.size;
  char *bytes = memory_allocate(size);
  memcpy(bytes + sprintf(bytes, "%s%c%s", rule, 0, printed) + 1, output.bytes, output.size);
  FileContent entry = {bytes, size};
  const char *path = entry_path(plan, step, key, entry);
  /* Only now, since the checksum has just read them. */
  if (system_any_changed(headers, started)) return true;
  return system_create_directories(FOLDER) && system_write_content(path, entry) && trim();
}
