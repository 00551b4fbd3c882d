#include "loops/strides.h"

static const Stride symbolic = {STRIDE_SYMBOLIC, 0}, irregular = {STRIDE_IRREGULAR, 0};

bool stride_is_uniform(Stride stride) {
  return stride.kind == STRIDE_CONSTANT && stride.step == 0;
}

Stride stride_join(Stride first, Stride second) {
  return first.kind == second.kind && first.step == second.step ? first : irregular;
}

static Stride of_monomial(const Monomial *monomial, FactorStrides factors) {
  Stride stride = {0};
  for (int i = 0; i < monomial->degree; i++) {
    Stride factor = factors.of(factors.context, monomial->factors[i]);
    if (stride_is_uniform(factor)) continue;
    if (!stride_is_uniform(stride)) return irregular;
    stride = factor;
  }
  if (stride_is_uniform(stride) || stride.kind != STRIDE_CONSTANT) return stride;
  bool is_known = monomial->degree == 1 && !__builtin_mul_overflow(stride.step, monomial->coefficient, &stride.step);
  return is_known ? stride : symbolic;
}

Stride stride_of_form(const Affine *form, FactorStrides factors) {
  if (!affine_is_valid(form)) return irregular;
  Stride total = {0};
  bool is_symbolic = false;
  FOR_EACH (monomial, *form) {
    Stride part = of_monomial(&monomial, factors);
    if (part.kind == STRIDE_IRREGULAR) return irregular;
    is_symbolic |= part.kind == STRIDE_SYMBOLIC || __builtin_add_overflow(total.step, part.step, &total.step);
  }
  return is_symbolic || total.step != (int32_t)total.step ? symbolic : total;
}
