// Loads the DLL that is its first argument, as Godot would, and looks for the function that is its second.
#include <stdio.h>
#include <windows.h>

int main(int count, char **arguments) {
    const HMODULE library = count == 3 ? LoadLibraryA(arguments[1]) : NULL;
    if (!library || !GetProcAddress(library, arguments[2])) {
        printf("%s, with error %lu\n", library ? "there is no such function" : "it cannot be loaded", GetLastError());
        return 1;
    }
    return FreeLibrary(library) ? 0 : 1;
}
