// Marks for functions that run once a ray. They may not allocate, throw or call through a pointer, so that a
// GPU can compile them too.
#pragma once

// RW_KERNEL       is inline.
// RW_KERNEL_CALL  is defined in a .cpp file, which device/cuda/device.cu must include.
// RW_STAGE        is a large step of a template. A CPU compiles it once, with all of its small steps inlined,
//                 which keeps SIMD values in registers.
// RW_STAGE_CALL   is the same, and so large that a GPU calls it too, but in its plain kernels.
// RW_ALWAYS_CALL  is called from so many places that even those do.
#ifdef __CUDACC__
#define RW_KERNEL __host__ __device__ inline
#define RW_KERNEL_CALL __host__ __device__ __noinline__
#define RW_STAGE RW_KERNEL
#define RW_ALWAYS_CALL RW_KERNEL_CALL
#else
#define RW_KERNEL inline
#define RW_KERNEL_CALL
#ifdef __SANITIZE_ADDRESS__
// Inlining so much instrumented code would take minutes.
#define RW_STAGE
#else
#define RW_STAGE [[gnu::flatten, gnu::noinline]]
#endif
#define RW_ALWAYS_CALL RW_STAGE
#endif

#ifdef RW_PLAIN
#define RW_STAGE_CALL RW_KERNEL
#else
#define RW_STAGE_CALL RW_ALWAYS_CALL
#endif

// Before a short loop whose arrays a GPU should keep in registers.
#ifdef __CUDA_ARCH__
#define RW_UNROLL _Pragma("unroll")
#else
#define RW_UNROLL
#endif

namespace raywright {

/// A GPU's thread gets the registers and stack of the worst that it might call. So its kernels are compiled a
/// second time, as plain ones, which never meet exact shapes or faces, blends, motion, nested solids, or a
/// medium that scatters or varies.
#ifdef RW_PLAIN
inline constexpr bool kPlainOnly = true;
#else
inline constexpr bool kPlainOnly = false;
#endif

}  // namespace raywright
