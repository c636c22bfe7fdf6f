// Wine 8 lacks bcryptprimitives.dll, from which Rust's standard library takes its random numbers. The tests' own
// Wine gets this in its place. Nothing that is shipped needs it.
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) {
    return SystemFunction036(buffer, (ULONG)length);
}
