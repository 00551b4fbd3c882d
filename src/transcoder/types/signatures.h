/* signatures.h: types from tokens and from signature blobs (ECMA-335 II.23.2). */
#ifndef HYBRIDIZER_SIGNATURES_H
#define HYBRIDIZER_SIGNATURES_H

#include "types/model.h"

/* A generic parameter for which the scope has no argument becomes a TYPE_VARIABLE. */
bool signature_is_type(Token token);
Type *signature_resolve_type(const Scope *scope, Token token);
Type *signature_read_field(const Scope *scope, Cursor blob);
Signature signature_read_method(const Scope *scope, Cursor blob);
/* Locals, or the arguments of a generic method. */
TypeList signature_read_list(const Scope *scope, Cursor blob);
bool signatures_equal(const Signature *first, const Signature *second);

#endif
