#include "elf/truncation.h"

#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  int descriptor;
  uint64_t size;
} File;

static bool holds(File file, uint64_t offset, uint64_t size) {
  return offset <= file.size && size <= file.size - offset;
}

static bool read_at(File file, uint64_t offset, void *bytes, size_t size) {
  return holds(file, offset, size) && pread(file.descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

static bool has_segments(File file, const ElfW(Ehdr) * header) {
  for (size_t i = 0; i < header->e_phnum; i++) {
    ElfW(Phdr) segment;
    if (!read_at(file, header->e_phoff + i * sizeof segment, &segment, sizeof segment) ||
        !holds(file, segment.p_offset, segment.p_filesz))
      return false;
  }
  return true;
}

/* A linker writes the table of sections last, so it also shows a copy that reserved the file's room and then stopped.
 */
static bool has_last_section(File file, const ElfW(Ehdr) * header) {
  if (header->e_shnum == 0) return header->e_shoff == 0 && header->e_phnum > 0;
  ElfW(Shdr) last;
  return read_at(file, header->e_shoff + (header->e_shnum - 1U) * sizeof last, &last, sizeof last) &&
         last.sh_type != SHT_NULL;
}

/* As far as it goes, it is the header of a file for this kind of machine. */
static bool may_be_ours(const ElfW(Ehdr) * header) {
  static const char start[] = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32};
  size_t length = strnlen((const char *)header->e_ident, sizeof start);
  char padded[sizeof *header] = {0};
  memcpy(padded, start, length);
  return memcmp(header, padded, length == sizeof start ? length : sizeof padded) == 0;
}

static ElfState examine(File file) {
  ElfW(Ehdr) header = {0};
  if (!read_at(file, 0, &header, file.size < sizeof header ? file.size : sizeof header) || !may_be_ours(&header))
    return ELF_FOREIGN;
  bool is_whole = file.size >= sizeof header && has_segments(file, &header) && has_last_section(file, &header);
  return is_whole ? ELF_WHOLE : ELF_TRUNCATED;
}

ElfState elf_examine(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return ELF_FOREIGN;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return ELF_FOREIGN;
  ElfState state = examine((File){descriptor, (uint64_t)status.st_size});
  close(descriptor);
  return state;
}
