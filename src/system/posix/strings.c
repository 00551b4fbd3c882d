#include "system/strings.h"

#include <iconv.h>
#include <string.h>
#include <strings.h>

int system_compare_ignoring_case(const char *first, const char *second) {
  return strcasecmp(first, second);
}

char *system_copy_string(const char *string) {
  return strdup(string);
}

const void *system_find_bytes(const void *bytes, size_t size, const void *part, size_t part_size) {
  return memmem(bytes, size, part, part_size);
}

size_t system_utf8_prefix(const char *bytes, size_t size) {
  iconv_t converter = iconv_open("UTF-8", "UTF-8");
  char *at = (char *)bytes, scratch[4096];
  for (size_t left = size, before = 0; left != 0 && left != before;) {
    char *output = scratch;
    size_t room = sizeof scratch;
    before = left;
    iconv(converter, &at, &left, &output, &room);
  }
  iconv_close(converter);
  return (size_t)(at - bytes);
}
