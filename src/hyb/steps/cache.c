/* An entry is the file KEY-PROOF, which holds a depfile, a log and an output, apart by NULs. PROOF is the digest of
 * that content and of the headers in the depfile, so a damaged entry misses just as one with other headers does. */
#include "steps/cache.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "steps/depfile.h"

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
static void add_program(Digest *digest, const char *path) {
  FileStatus status = path ? system_status(path) : (FileStatus){0};
  add_text(digest, string_format("%" PRId64 " %" PRId64, status.size, status.changed));
}

static const char *digest_text(Digest digest) {
  return string_format("%016" PRIx64 "%016" PRIx64, (uint64_t)(digest >> 64), (uint64_t)digest);
}

/* Of the command and of the variables that add to it, cut so that each path in an option stands alone. */
static StringList words_of(const Step *step) {
  static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",    "CPATH",
                                          "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX",   "COMPILER_PATH", NULL};
  StringList words = {0};
  for (int i = 1; i < step->command.count; i++) {
    LIST_ADD(&words, step->command.items[i]);
    if (*step->command.items[i] == '-') list_add_list(&words, string_split(step->command.items[i], "=,"));
  }
  for (const char *const *name = variables; *name; name++) {
    LIST_ADD(&words, *name);
    list_add_list(&words, string_split(system_variable(*name), " =,:"));
  }
  return words;
}

static void add_compiler(Digest *digest, const char *compiler) {
  StringList command = {0};
  LIST_ADD(&command, compiler, "--version");
  /* The command may be a wrapper, which stays the same when the compiler behind it is updated. */
  add_text(digest, system_capture(command));
  add_program(digest, compiler);
  /* What nvcc calls can be updated apart from it. */
  const char *folder = system_parent(system_resolve(compiler));
  add_program(digest, string_format("%s/ptxas", folder));
  add_program(digest, string_format("%s/../nvvm/bin/cicc", folder));
  add_program(digest, string_format("%s/../nvvm/libdevice/libdevice.10.bc", folder));
  add_program(digest, system_find_program("gcc"));
}

const char *cache_key(const Step *step) {
  Digest digest = new_digest();
  /* Debug information holds the folder. */
  add_text(&digest, system_resolve("."));
  add_text(&digest, step->command.items[0]);
  StringList words = words_of(step);
  for (int i = 0; i < words.count; i++) {
    const char *word = words.items[i];
    if (*word == '-' && (strstr(word, "-keep") || strstr(word, "-save-temps"))) return NULL;
    add_text(&digest, word);
    /* The source, a file of options or a host compiler. */
    if (!list_contains(step->outputs, word) && !text_equal(word, step->depfile))
      add_content(&digest, system_read(word));
  }
  add_compiler(&digest, step->command.items[0]);
  return digest_text(digest);
}

static void add_folder(StringList *folders, const char *path) {
  if (!list_contains(*folders, path) && system_status(path).is_directory) LIST_ADD(folders, path);
}

/* Where a new file could hide a header: the folders that the command names, and those that headers were found in. */
static StringList search_folders(const Step *step, StringList headers) {
  StringList folders = {0};
  StringList words = words_of(step);
  for (int i = 0; i < words.count; i++)
    add_folder(&folders, words.items[i] + (text_starts_with(words.items[i], "-I") ? 2 : 0));
  for (int i = 0; i < headers.count; i++)
    if (*headers.items[i] != '/') add_folder(&folders, system_parent(headers.items[i]));
  return folders;
}

/* The depfile does not say how the header was spelt, so every ending of its path is tried. */
static void add_namesakes(Digest *digest, const char *header, StringList folders) {
  for (const char *slash = strchr(header, '/'); slash; slash = strchr(slash + 1, '/')) {
    for (int i = 0; i < folders.count; i++) {
      const char *path = string_format("%s%s", folders.items[i], slash);
      if (system_status(path).exists) add_text(digest, path);
    }
  }
}

static const char *entry_path(const Step *step, const char *key, FileContent entry) {
  Digest digest = new_digest();
  add_content(&digest, entry);
  StringList headers = depfile_parse(entry.bytes);
  StringList folders = search_folders(step, headers);
  for (int i = 0; i < headers.count; i++) {
    add_content(&digest, system_read(headers.items[i]));
    add_namesakes(&digest, headers.items[i], folders);
  }
  return string_format(FOLDER "/%s-%s", key, digest_text(digest));
}

bool cache_restore(const Step *step, const char *key, const char *log) {
  StringList paths = system_list(FOLDER, "");
  for (int i = 0; i < paths.count; i++) {
    if (!text_starts_with(system_file_name(paths.items[i]), key)) continue;
    FileContent entry = system_read(paths.items[i]);
    if (!entry.bytes || !text_equal(paths.items[i], entry_path(step, key, entry))) continue;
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
static bool depends_on_more(const char *header, StringList folders) {
  bool is_users = *header != '/';
  for (int i = 0; i < folders.count; i++) is_users |= text_starts_with(header, string_format("%s/", folders.items[i]));
  const char *text = is_users ? system_read(header).bytes : NULL;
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

bool cache_store(const Step *step, const char *key, const char *log, int64_t started) {
  const char *rule = system_read(step->depfile).bytes;
  const char *printed = system_read(log).bytes;
  FileContent output = system_read(step->outputs.items[0]);
  if (!rule || !printed || !output.bytes) return true;
  StringList headers = depfile_parse(rule);
  StringList folders = search_folders(step, headers);
  for (int i = 0; i < headers.count; i++)
    if (depends_on_more(headers.items[i], folders)) return true;

  size_t size = strlen(rule) + 1 + strlen(printed) + 1 + output.size;
  char *bytes = memory_allocate(size);
  memcpy(stpcpy(stpcpy(bytes, rule) + 1, printed) + 1, output.bytes, output.size);
  FileContent entry = {bytes, size};
  const char *path = entry_path(step, key, entry);
  /* Only now, since the proof has just read them. */
  if (system_any_changed(headers, started)) return true;
  return system_create_directories(FOLDER) && system_write_content(path, entry) && trim();
}
