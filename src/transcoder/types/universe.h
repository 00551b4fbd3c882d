/* universe.h: loading assemblies, and finding types in them by name. */
#ifndef HYBRIDIZER_UNIVERSE_H
#define HYBRIDIZER_UNIVERSE_H

#include "types/model.h"

/* Loads .NET's core library and our kernel library. The caller has set the fields up to `builtins_files`. */
void universe_open(Universe *universe, const char *kernel_library_path);
void universe_close(Universe *universe);
/* Gives .NET's assembly of that name instead, where .NET's host would. */
Assembly *universe_load(Universe *universe, const char *path);
/* Null if there is no such assembly. */
Assembly *universe_find(Universe *universe, const char *name);
/* These fail the compilation if the type is missing. */
/* Whether one of the user's assemblies that are loaded refers to it. */
bool universe_users_name_type(const Universe *universe, const char *full_name);
Type *universe_core_type(Universe *universe, const char *full_name);
Type *universe_helper_type(Universe *universe, const char *name);
/* The type of .NET's that a type of the kernel library only declares, or null. */
Type *universe_mirrored_type(Universe *universe, Token token);

/* lookup.c */
/* Of a type without its namespace, of a member, or of the method that a MethodImpl row overrides. */
const char *assembly_row_name(const Assembly *assembly, Token row);
/* Those of the rows that have this name, in order. The first question about a range indexes it. */
TokenList assembly_rows_named(Assembly *assembly, TokenRange rows, const char *name);
/* The full name of a type definition, reference or forwarder. */
const char *assembly_type_name(Assembly *assembly, Token token);
/* Whether it references the library with our attributes. */
bool assembly_refers_to_us(const Assembly *assembly);
/* Follows forwarders. The result is not instantiated; null if there is no such type. */
Type *assembly_find_type(Assembly *assembly, const char *full_name);
/* Resolves a name as Type.GetType would from `assembly`; null if it cannot. */
Type *assembly_parse_type(Assembly *assembly, const char *qualified_name);

#endif
