/* spelling.h: types and members as text, which stays the same when a tool renumbers an assembly's tokens.
 * It reads one assembly's metadata and resolves nothing. The managed library's Spelling writes the same text from
 * reflection, so it has no assembly names and no custom modifiers. */
#ifndef HYBRIDIZER_SPELLING_H
#define HYBRIDIZER_SPELLING_H

#include "types/model.h"

/* System.Collections.Generic.List`1[!!0][]; !N is a type's generic parameter, and !!N a method's. */
const char *spell_type(Assembly *assembly, Token type);
/* A field's type, or a method's as in: instance System.Void`1(!!0&,System.Int32) */
const char *spell_signature(Assembly *assembly, Token member);
/* Owner::Name, without type arguments. */
const char *spell_member_name(Assembly *assembly, Token member);
/* What the token of an instruction refers to, be it a type, a field or a method. */
const char *spell_operand(Assembly *assembly, Token token);
StringList spell_locals(Assembly *assembly, Token signature);

#endif
