/* memory.c: access through addresses. */
#include "import/importer.h"

#include "types/layout.h"
#include "types/types.h"

/* A ref is checked when it is made; only a pointer can be null here. */
static Instruction *pop_address(Importer *importer, Type *type) {
  Builder *builder = &importer->builder;
  Instruction *address = importer_pop(importer);
  Type *pointee = type_is_address(address->type) ? address->type->element : NULL;
  if (address->type->kind == TYPE_POINTER && !builder->function->is_library)
    build_guard(builder, OP_CHECK_NULL, address, NULL);
  /* The opcodes do not tell references, pointers, or signed and unsigned apart. */
  if (pointee && importer->il->detail) {
    bool is_same_integer = type_is_integer(pointee) && type_is_integer(type) &&
                           type_scalar_size(pointee) == type_scalar_size(type) &&
                           (importer->il->operation == IL_STORE || type_scalar_size(type) >= 4 ||
                            type_is_unsigned(pointee) == type_is_unsigned(type));
    bool is_same_pointer = type_is_address(pointee) && importer->il->detail == ELEMENT_I;
    if (is_same_integer || is_same_pointer || (type_is_nullable_reference(pointee) && type->kind == TYPE_CLASS))
      return address;
  }
  return pointee == type ? address : build_coerce(builder, address, type_reference_to(type));
}

void importer_push_load(Importer *importer, Instruction *address) {
  Instruction *load = build_load(&importer->builder, address);
  load->flags |= importer->access_flags;
  importer_push(importer, load);
}

void importer_store(Importer *importer, Instruction *address, Instruction *value) {
  build_store(&importer->builder, address, value)->flags |= importer->access_flags;
}

Instruction *import_size_of(Builder *builder, Type *type) {
  return build_int32(builder, import_is_users(builder) ? type_layout(type)->clr_size : type_layout(type)->size);
}

bool import_scales_bytes(const Builder *builder, const Type *address) {
  return import_is_users(builder) && type_is_address(address) && type_layout(address->element)->differs_from_clr;
}

Instruction *import_scaled(Builder *builder, const char *name, Instruction *address, Instruction *operand) {
  return build_call(builder, program_helper(builder->program, "ClrBytes", name, address->type->element),
                    (Instruction *[]){address, operand});
}

void import_memory_access(Importer *importer) {
  Builder *builder = &importer->builder;
  IlOperation operation = importer->il->operation;
  if (operation == IL_STACK_ALLOCATE) {
    Instruction *size =
        build_convert(builder, import_widen(builder, importer_pop(importer), true), builder->universe->int64);
    importer_push(importer, build(builder, OP_STACK_ALLOCATE, type_pointer_to(builder->universe->elements[ELEMENT_U1]),
                                  size, NULL));
    return;
  }
  if (operation == IL_COPY_BYTES || operation == IL_FILL_BYTES) {
    Function *helper =
        program_helper(builder->program, "Memory", operation == IL_COPY_BYTES ? "CopyBlock" : "InitBlock", NULL);
    build_call(builder, helper, importer_pop_many(importer, 3));
    return;
  }
  Type *type = importer_type(importer);
  if (!importer_require(importer, type)) return;
  switch (operation) {
  case IL_LOAD: importer_push_load(importer, pop_address(importer, type)); break;
  case IL_SIZE_OF: importer_push(importer, import_size_of(builder, type)); break;
  default: {
    Instruction *value = operation == IL_STORE         ? importer_pop_for(importer, type)
                         : operation == IL_COPY_OBJECT ? build_load(builder, pop_address(importer, type))
                                                       : build_constant(builder, type, 0);
    importer_store(importer, pop_address(importer, type), value);
  }
  }
}
