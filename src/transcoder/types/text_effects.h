/* text_effects.h: what text can be left to the host, which formats it after the launch. */
#ifndef HYBRIDIZER_TEXT_EFFECTS_H
#define HYBRIDIZER_TEXT_EFFECTS_H

#include "types/model.h"

/* Whether the user's ToString of the type, or of a field of it, prints, assigns a field or uses a static that may
 * change. */
bool type_text_has_effects(Type *type);
/* Whether it is of a [Deferred] class of the kernel library. */
bool method_defers_text(const Method *method);
/* Whether it is the message or the ParamName of an exception, the only fields that may hold a deferred string. */
bool field_is_message(const Field *field);

#endif
