/* mirror.c: prints src/managed/Native/ManifestRecords.cs, the manifest's records as C# structs. */
#include "manifest/schema.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MOST_RECORDS = 100 };

static const struct {
  const char *c, *csharp;
  size_t size;
} scalars[] = {{"int16_t", "short", 2}, {"int32_t", "int", 4},    {"uint32_t", "uint", 4},
               {"int64_t", "long", 8},  {"uint64_t", "ulong", 8}, {"char *", "Utf8", sizeof(char *)}};

static const SchemaRecord *printed[MOST_RECORDS];

static void print_name(const char *name) {
  for (const char *at = name; *at; at++)
    if (*at != '_') putchar(at == name || at[-1] == '_' ? toupper(*at) : *at);
}

static void print_field(const SchemaField *field) {
  const char *type = field->type;
  size_t length = 1;
  for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++) {
    if (strcmp(field->type, scalars[i].c) != 0) continue;
    type = scalars[i].csharp;
    length = field->size / scalars[i].size;
  }
  if (field->count_name) {
    printf("    internal int ");
    print_name(field->count_name);
    puts(";");
  }
  printf("    internal %s%s%s ", length > 1 ? "fixed " : "", type, field->count_name ? "*" : "");
  print_name(field->name);
  if (length > 1) printf("[%zu]", length);
  puts(";");
}

/* Prints the record of this field once, after those that it holds. */
static void print_record(const SchemaField *holder) {
  const SchemaRecord *record = holder->record();
  const SchemaRecord **place = printed;
  while (*place && *place != record) place++;
  if (*place) return;
  *place = record;
  for (int i = 0; i < record->field_count; i++)
    if (record->fields[i].kind == SCHEMA_RECORD) print_record(&record->fields[i]);
  printf("\ninternal unsafe partial struct %s\n{\n", holder->type);
  for (int i = 0; i < record->field_count; i++) print_field(&record->fields[i]);
  puts("}");
}

int main(void) {
  puts("// Generated from hybridizer/manifest_records.h, which explains every field, by the target refresh_manifest.\n"
       "#pragma warning disable CS0649\n\n"
       "namespace Hybridizer.Runtime.CUDAImports;");
  print_record(&schema_root);
  return 0;
}
