/* schema.h: the metadata tables of ECMA-335 II.22 and of portable PDBs, and the columns that we read. */
#ifndef HYBRIDIZER_SCHEMA_H
#define HYBRIDIZER_SCHEMA_H

/* A column is a letter: 2 and 4 are integers; s, g and b index the string, GUID and blob heaps; the others are the
 * simple and coded indexes listed in tables.c. */
#define METADATA_TABLES(X)                                                                                             \
  X(MODULE, 0x00, "2sggg")                                                                                             \
  X(TYPE_REFERENCE, 0x01, "Rss")                                                                                       \
  X(TYPE, 0x02, "4ssTfm")                                                                                              \
  X(FIELD, 0x04, "2sb")                                                                                                \
  X(METHOD, 0x06, "422sbp")                                                                                            \
  X(PARAMETER, 0x08, "22s")                                                                                            \
  X(INTERFACE, 0x09, "tT")                                                                                             \
  X(MEMBER_REFERENCE, 0x0A, "Psb")                                                                                     \
  X(CONSTANT, 0x0B, "2Cb")                                                                                             \
  X(ATTRIBUTE, 0x0C, "AKb")                                                                                            \
  X(FIELD_MARSHAL, 0x0D, "Fb")                                                                                         \
  X(SECURITY, 0x0E, "2Sb")                                                                                             \
  X(CLASS_LAYOUT, 0x0F, "24t")                                                                                         \
  X(FIELD_LAYOUT, 0x10, "4f")                                                                                          \
  X(SIGNATURE, 0x11, "b")                                                                                              \
  X(EVENT_MAP, 0x12, "te")                                                                                             \
  X(EVENT, 0x14, "2sT")                                                                                                \
  X(PROPERTY_MAP, 0x15, "tr")                                                                                          \
  X(PROPERTY, 0x17, "2sb")                                                                                             \
  X(ACCESSOR, 0x18, "2mE")                                                                                             \
  X(OVERRIDE, 0x19, "tMM")                                                                                             \
  X(MODULE_REFERENCE, 0x1A, "s")                                                                                       \
  X(TYPE_SPECIFICATION, 0x1B, "b")                                                                                     \
  X(IMPORT, 0x1C, "2Wsu")                                                                                              \
  X(FIELD_DATA, 0x1D, "4f")                                                                                            \
  X(ASSEMBLY, 0x20, "422224bss")                                                                                       \
  X(ASSEMBLY_REFERENCE, 0x23, "22224bssb")                                                                             \
  X(FILE, 0x26, "4sb")                                                                                                 \
  X(EXPORTED_TYPE, 0x27, "44ssI")                                                                                      \
  X(RESOURCE, 0x28, "44sI")                                                                                            \
  X(NESTED_TYPE, 0x29, "tt")                                                                                           \
  X(GENERIC_PARAMETER, 0x2A, "22Os")                                                                                   \
  X(METHOD_SPECIFICATION, 0x2B, "Mb")                                                                                  \
  X(CONSTRAINT, 0x2C, "nT")                                                                                            \
  X(DOCUMENT, 0x30, "bgbg")                                                                                            \
  X(METHOD_LINES, 0x31, "db")                                                                                          \
  X(SCOPE, 0x32, "mivc44")                                                                                             \
  X(VARIABLE, 0x33, "22s")                                                                                             \
  X(LOCAL_CONSTANT, 0x34, "sb")                                                                                        \
  X(IMPORT_SCOPE, 0x35, "ib")

#define TABLE_ENUMERATOR(name, number, columns) TABLE_##name = (number),
typedef enum { METADATA_TABLES(TABLE_ENUMERATOR) TABLE_LIMIT = 64, TABLE_USER_STRING = 0x70 } TableId;

enum { MODULE_MVID = 2 };
enum { TYPE_REFERENCE_SCOPE, TYPE_REFERENCE_NAME, TYPE_REFERENCE_NAMESPACE };
enum { TYPE_FLAGS, TYPE_NAME, TYPE_NAMESPACE, TYPE_BASE, TYPE_FIELDS, TYPE_METHODS };
enum { FIELD_FLAGS, FIELD_NAME, FIELD_SIGNATURE };
enum { METHOD_ADDRESS, METHOD_CODE_FLAGS, METHOD_FLAGS, METHOD_NAME, METHOD_SIGNATURE, METHOD_PARAMETERS };
enum { PARAMETER_FLAGS, PARAMETER_NUMBER, PARAMETER_NAME };
enum { INTERFACE_OWNER, INTERFACE_TYPE };
enum { MEMBER_REFERENCE_PARENT, MEMBER_REFERENCE_NAME, MEMBER_REFERENCE_SIGNATURE };
enum { ATTRIBUTE_PARENT, ATTRIBUTE_CONSTRUCTOR, ATTRIBUTE_VALUE };
enum { CLASS_LAYOUT_PACKING, CLASS_LAYOUT_SIZE, CLASS_LAYOUT_OWNER };
enum { FIELD_LAYOUT_OFFSET, FIELD_LAYOUT_FIELD };
enum { SIGNATURE_BLOB };
enum { ACCESSOR_METHOD = 1, ACCESSOR_OWNER };
enum { OVERRIDE_OWNER, OVERRIDE_BODY, OVERRIDE_DECLARATION };
enum { FIELD_DATA_ADDRESS, FIELD_DATA_FIELD };
enum { ASSEMBLY_MAJOR = 1, ASSEMBLY_NAME = 7 };
enum { ASSEMBLY_REFERENCE_MAJOR, ASSEMBLY_REFERENCE_NAME = 6 };
enum { EXPORTED_TYPE_NAME = 2, EXPORTED_TYPE_NAMESPACE, EXPORTED_TYPE_SCOPE };
enum { NESTED_TYPE_INNER, NESTED_TYPE_OUTER };
enum { GENERIC_PARAMETER_FLAGS = 1, GENERIC_PARAMETER_OWNER };
enum { METHOD_SPECIFICATION_METHOD, METHOD_SPECIFICATION_ARGUMENTS };
enum { DOCUMENT_NAME };
enum { METHOD_LINES_DOCUMENT, METHOD_LINES_POINTS };
enum { SCOPE_METHOD, SCOPE_VARIABLES = 2 };
enum { VARIABLE_INDEX = 1, VARIABLE_NAME };

/* ECMA-335 II.23.1 */
enum {
  TYPE_FLAG_SEQUENTIAL = 0x8,
  TYPE_FLAG_EXPLICIT = 0x10,
  TYPE_FLAG_INTERFACE = 0x20,
  TYPE_FLAG_ABSTRACT = 0x80,
  TYPE_FLAG_SEALED = 0x100,
  MEMBER_ACCESS_MASK = 0x7,
  MEMBER_PUBLIC = 0x6,
  MEMBER_FLAG_STATIC = 0x10,
  FIELD_FLAG_LITERAL = 0x40,
  FIELD_FLAG_READ_ONLY = 0x20,
  FIELD_FLAG_HAS_DATA = 0x100,
  METHOD_FLAG_FINAL = 0x20,
  METHOD_FLAG_VIRTUAL = 0x40,
  METHOD_FLAG_NEW_SLOT = 0x100,
  METHOD_FLAG_ABSTRACT = 0x400,
  CODE_FLAG_SYNCHRONIZED = 0x20,
  CODE_FLAG_AGGRESSIVE_INLINING = 0x100,
  PARAMETER_FLAG_IN = 0x1,
  PARAMETER_FLAG_OUT = 0x2,
  GENERIC_COVARIANT = 0x1,
  GENERIC_CONTRAVARIANT = 0x2,
};

#endif
