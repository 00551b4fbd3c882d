#include "emit/names.h"

#include "support/text.h"

#include <string.h>

enum { MOST_NAME_BYTES = 96 };

static const char reserved_words[] =
    /* C++ */
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "compl concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int "
    "long main mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void "
    "volatile wchar_t while xor xor_eq "
    /* Macros of the C library and the compilers that are not in capitals */
    "alloca assert errno i386 linux math_errhandling offsetof sched_priority stderr stdin stdout unix "
    /* CUDA's, and those that generated code uses */
    "blockDim blockIdx gridDim threadIdx warpSize int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t "
    "arguments caller_position heap_scope hyb HybContext kernels Statics statics std thread type_id";

static const char *const macro_prefixes[] = {"cuda", "PRI", "SCN", "sa_", "si_", "sigev_", "st_"};

void names_reserve(Names *names, const char *name) {
  *map_place_text(names->arena, &names->globals, name) = names;
}

void names_start(Names *names, Arena *arena) {
  *names = (Names){.arena = arena};
  StringList words = text_split(arena, reserved_words, " ");
  FOR_EACH (word, words) names_reserve(names, word);
  /* The parameters of kernels. Other functions may have locals of these names. */
  names_local(names, &(Map){0}, "context");
  names_local(names, &(Map){0}, "bytes");
}

static bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

static bool is_word_letter(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

/* Headers define a great many macros, and nearly all of them look like EOF, M_PIf or L_tmpnam. */
static bool looks_like_macro(const char *name) {
  size_t capitals = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
  if (capitals && (name[capitals] == '_' || (!name[capitals] && capitals > 2))) return true;
  for (int i = 0; i < COUNT_OF(macro_prefixes); i++)
    if (text_starts_with(name, macro_prefixes[i])) return true;
  return false;
}

/* Underscores neither lead nor double, since such names belong to the implementation. */
static const char *sanitise(Arena *arena, const char *wanted) {
  Text text = {.arena = arena};
  bool is_separated = false;
  for (const char *at = wanted; *at && text.length < MOST_NAME_BYTES;) {
    uint32_t code = text_next_code_point(&at);
    if (code < 0x80 && !is_word_letter((char)code)) {
      is_separated = text.length > 0;
      continue;
    }
    if (is_separated) text_add(&text, "_");
    if (!text.length && code < 0x80 && is_digit((char)code)) text_add(&text, "v");
    text_print(&text, code < 0x80 ? "%c" : "u%04X", code);
    is_separated = false;
  }
  return text.length ? text.bytes : "value";
}

/* The first of stem, stem_2, stem_3... that is free in `scope`, and does not hide or get hidden by one of `rivals`. */
static const char *claim(Names *names, Map *scope, const Map *rivals, const char *stem, bool may_be_macro) {
  /* The scope remembers where to go on counting. */
  int **last = (int **)map_place_text(names->arena, scope, text_format(names->arena, "#%s", stem));
  if (!*last) *last = NEW(names->arena, int);
  for (;;) {
    int number = ++**last;
    const char *name = number == 1 ? stem : text_format(names->arena, "%s_%d", stem, number);
    if ((may_be_macro && looks_like_macro(name)) || (number == 1 && map_get_text(rivals, name)))
      name = text_format(names->arena, "%s_", name);
    if (map_get_text(scope, name) || map_get_text(rivals, name)) continue;
    *map_place_text(names->arena, scope, name) = names;
    return name;
  }
}

const char *names_global(Names *names, const char *wanted) {
  return claim(names, &names->globals, &names->locals, sanitise(names->arena, wanted), true);
}

const char *names_local(Names *names, Map *scope, const char *wanted) {
  const char *name =
      claim(names, scope, &names->globals, text_equal(wanted, "this") ? "self" : sanitise(names->arena, wanted), true);
  *map_place_text(names->arena, &names->locals, name) = names;
  return name;
}

const char *names_with_suffix(Names *names, const char *stem, const char *suffix) {
  const char *wanted = text_format(names->arena, "%s_%s", sanitise(names->arena, stem), suffix);
  return claim(names, &names->globals, &names->locals, wanted, false);
}
