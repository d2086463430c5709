/* Compiles the file that SM_BODY names once for each instruction set. There, SM_SET is the set,
 * SM_VECTOR_BYTES its vector width, SM_TARGET the attribute that each function needs, and
 * SM_NAME(x) a name that differs from set to set. */
#include "instruction_set.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define SM_VECTOR_BYTES (SM_SET == SM_AVX512 ? 64 : SM_SET == SM_AVX2 ? 32 : 16)

#define SM_SET SM_PORTABLE
#define SM_NAME(name) name##_portable
#define SM_TARGET
#include SM_BODY
#undef SM_SET
#undef SM_NAME
#undef SM_TARGET

#ifdef __x86_64__
#define SM_SET SM_POPCNT
#define SM_NAME(name) name##_popcnt
#define SM_TARGET __attribute__((target("popcnt,sse4.2")))
#include SM_BODY
#undef SM_SET
#undef SM_NAME
#undef SM_TARGET

#define SM_SET SM_AVX2
#define SM_NAME(name) name##_avx2
#define SM_TARGET __attribute__((target("popcnt,avx2,fma")))
#include SM_BODY
#undef SM_SET
#undef SM_NAME
#undef SM_TARGET

#define SM_SET SM_AVX512
#define SM_NAME(name) name##_avx512
#define SM_TARGET __attribute__((target("popcnt,fma,avx512bw,avx512dq,avx512vl,avx512vpopcntdq")))
#include SM_BODY
#undef SM_SET
#undef SM_NAME
#undef SM_TARGET
#endif

#undef SM_VECTOR_BYTES
#undef SM_BODY
