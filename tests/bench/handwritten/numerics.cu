// numerics.cu: cuBLAS and cuFFT, as a C++ program calls them.
#include "cublas.cuh"

#include <cufft.h>

// The numbers are m, k and n. The size is 1 if the second factor is transposed.
template <class Sum> int multiply(const Call &call, cudaDataType factors, cudaDataType result_type) {
  const int m = call.numbers[0], k = call.numbers[1], n = call.numbers[2];
  const Sum alpha = 1, beta = 0;
  return result(cublasGemmEx(handle(call), call.size ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &alpha,
                             call[1].value, factors, call.size ? k : n, call[0].value, factors, k, &beta, call[2].value,
                             result_type, n, sizeof(Sum) == 8 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,
                             CUBLAS_GEMM_DEFAULT));
}

extern "C" int multiply_Single(Call call) {
  return multiply<float>(call, CUDA_R_32F, CUDA_R_32F);
}

extern "C" int multiply_Double(Call call) {
  return multiply<double>(call, CUDA_R_64F, CUDA_R_64F);
}

extern "C" int multiply_BFloat16(Call call) {
  return multiply<float>(call, CUDA_R_16BF, CUDA_R_16BF);
}

// The numbers are the rows and the columns. The size is the number of dimensions.
static cufftHandle plan(const Call &call, cufftType type) {
  return *call.once([&] {
    auto made = new cufftHandle;
    if (call.size == 1) cufftPlan1d(made, call.numbers[1], type, call.numbers[0]);
    else cufftPlan2d(made, call.numbers[0], call.numbers[1], type);
    cufftSetStream(*made, call.stream);
    return made;
  });
}

static int result(cufftResult status) {
  return status == CUFFT_SUCCESS ? cudaSuccess : cudaErrorUnknown;
}

extern "C" int transform_float2(Call call) {
  return result(cufftExecC2C(plan(call, CUFFT_C2C), call[0], call[1], CUFFT_FORWARD));
}

extern "C" int transform_Complex(Call call) {
  return result(cufftExecZ2Z(plan(call, CUFFT_Z2Z), call[0], call[1], CUFFT_FORWARD));
}

extern "C" int invert_float2(Call call) {
  const float scale = 1.0F / call.numbers[1];
  if (const int status = result(cufftExecC2C(plan(call, CUFFT_C2C), call[0], call[1], CUFFT_INVERSE))) return status;
  return result(cublasCsscal(handle(call), call.numbers[0] * call.numbers[1], &scale, call[1], 1));
}
