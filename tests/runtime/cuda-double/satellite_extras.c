/* satellite_extras.c: constant memory, which only CUDA satellites have, for the test satellite that the double runs. */
#include "../kernels.h"

#include <hybridizer/launch.h>

int32_t hybridizer_constants[TEST_TABLE_LENGTH];

/* The statics hold a table: first[0] = table[choice], and first[1] says whether that came from constant memory. */
void test_read_table(const HybContext *context, const TestArguments *arguments) {
  const int32_t *table = context->constants_placed != 0 ? hybridizer_constants : ((HybArray *)context->statics)->data;
  int32_t *results = arguments->first.data;
  results[0] = table[arguments->choice];
  results[1] = (int32_t)context->constants_placed;
}
