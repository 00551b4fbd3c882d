#include "request/buffer_names.h"

#include <stdio.h>
#include <string.h>

/* A launch lists the addresses in its arguments and statics first, and may list millions after them. */
enum { MOST_RELOCATIONS = 256 };

typedef struct {
  const char *name;
  const HybType *type;
  int64_t offset; /* of the place within it */
} Root;

static bool holds(const HybType *type, int64_t offset) {
  return offset >= 0 && offset < (type->kind == HYB_TYPE_STRUCT ? type->size : 1);
}

/* The parameter or static field in which the address is stored. */
static bool find_root(const Launch *launch, const HybRelocation *relocation, Root *root) {
  const HybLaunch *request = launch->request;
  const HybManifest *manifest = request->satellite->manifest;
  bool in_arguments = relocation->place == HYB_IN_ARGUMENTS;
  for (int32_t i = 0; in_arguments && i < launch->entry->parameter_count; i++) {
    const HybParameter *parameter = &launch->entry->parameters[i];
    *root = (Root){parameter->name, &manifest->types[parameter->type], relocation->place_offset - parameter->offset};
    if (holds(root->type, root->offset)) return true;
  }
  if (in_arguments || relocation->place != request->statics_buffer) return false;
  for (int32_t i = 0; i < launch->entry->static_count; i++) {
    const HybField *field = &manifest->statics[launch->entry->statics[i].field];
    *root = (Root){field->name, &manifest->types[field->type],
                   relocation->place_offset - request->statics_offset - field->offset};
    if (holds(root->type, root->offset)) return true;
  }
  return false;
}

static const char *array_field_at(const Launch *launch, const HybType *type, int64_t offset) {
  const HybType *types = launch->request->satellite->manifest->types;
  for (int32_t i = 0; i < type->field_count; i++)
    if (type->fields[i].offset == offset && types[type->fields[i].type].kind == HYB_TYPE_ARRAY)
      return type->fields[i].name;
  return NULL;
}

/* An automatic property's field is called <Name>k__BackingField. */
static void append(char text[BUFFER_NAME_BYTES], const char *separator, const char *name) {
  size_t used = strlen(text);
  if (*name == '<') name++;
  size_t length = strcspn(name, ">");
  if (used + strlen(separator) + length + 1 < BUFFER_NAME_BYTES)
    (void)snprintf(text + used, BUFFER_NAME_BYTES - used, "%s%.*s", separator, (int)length, name);
}

static int64_t searched_count(const HybLaunch *request) {
  return request->relocation_count < MOST_RELOCATIONS ? request->relocation_count : MOST_RELOCATIONS;
}

/* Sets `root` too. Null unless the address is stored in a field of an object that a root refers to. */
static const char *find_field(const Launch *launch, const HybRelocation *relocation, Root *root) {
  for (int64_t i = 0; i < searched_count(launch->request); i++) {
    const HybRelocation *owner = &launch->request->relocations[i];
    if (owner->target != relocation->place || !find_root(launch, owner, root) || root->type->kind != HYB_TYPE_CLASS)
      continue;
    const char *field = array_field_at(launch, root->type, relocation->place_offset - owner->target_offset);
    if (field != NULL) return field;
  }
  return NULL;
}

bool buffer_name(const Launch *launch, int32_t buffer, char name[BUFFER_NAME_BYTES]) {
  name[0] = '\0';
  for (int64_t i = 0; i < searched_count(launch->request); i++) {
    const HybRelocation *relocation = &launch->request->relocations[i];
    if (relocation->target != buffer) continue;
    Root root;
    bool is_root = find_root(launch, relocation, &root);
    const char *field =
        is_root ? array_field_at(launch, root.type, root.offset) : find_field(launch, relocation, &root);
    if (!is_root && field == NULL) continue;
    append(name, "", root.name);
    if (field != NULL) append(name, ".", field);
    return true;
  }
  return false;
}

void buffer_names(const Launch *launch, HybBufferFlags direction, char names[BUFFER_NAME_BYTES]) {
  names[0] = '\0';
  for (int32_t i = 0; i < launch->request->buffer_count && i < MOST_RELOCATIONS; i++) {
    const HybBuffer *buffer = &launch->request->buffers[i];
    char name[BUFFER_NAME_BYTES];
    if (launch_copies(launch, buffer, direction) && buffer_name(launch, i, name))
      append(names, names[0] == '\0' ? " (" : ", ", name);
  }
  /* append leaves room for it. */
  if (names[0] != '\0') memcpy(names + strlen(names), ")", sizeof ")");
}
