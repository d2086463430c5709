/* The one function of bcryptprimitives.dll that libraries written in Rust need. Wine 8 lacks it. */
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) {
    return RtlGenRandom(data, size);
}
