// Townclock for C++17: the calls of townclock.h, with ownership handled. docs/c.md is the manual.
//
// It throws nothing and needs no RTTI. Each method is the C function of the same name, which has its comment.
#ifndef TOWNCLOCK_HPP
#define TOWNCLOCK_HPP

// MSVC leaves __cplusplus at 1997 unless it is asked not to.
#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "townclock.hpp needs C++17. townclock.h has the same calls for C++11."
#endif

#include "townclock/content.hpp"
#include "townclock/town.hpp"

#endif
