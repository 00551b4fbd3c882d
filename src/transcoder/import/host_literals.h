/* host_literals.h: objects that the host makes from a kernel's string literal, since that takes ICU or a large parser.
 */
#ifndef HYBRIDIZER_HOST_LITERALS_H
#define HYBRIDIZER_HOST_LITERALS_H

#include "ir/builder.h"

/* Loads a static that no class declares, whose name KernelLiterals in the managed library reads. `text` is an
 * OP_STRING. The result is null if .NET refuses the text or the options. */
Instruction *import_host_literal(Builder *builder, Type *type, const Instruction *text, int64_t options);
/* CultureInfo.GetCultureInfo("name") and new CultureInfo("name"), with the arguments after `this`; else null. */
Instruction *import_named_culture(Builder *builder, const Method *method, Instruction **arguments);

#endif
