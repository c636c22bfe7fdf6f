// Xlib defines macros with plain names, such as Status, Bool and None.
#include <X11/Xlib.h>

#include <townclock.hpp>

int main() {
    const townclock::Town town;
    const townclock::Result<TownclockStatus> status = town.status("mira");
    return status.code() == TOWNCLOCK_NULL_POINTER ? 0 : 1;
}
