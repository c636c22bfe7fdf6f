// Townclock for C++17: the calls of townclock.h, with ownership handled. docs/c.md is the manual.
//
// It throws nothing and needs no RTTI. Each method is the C function of the same name, which has its comment.
#ifndef TOWNCLOCK_HPP
#define TOWNCLOCK_HPP

#include "townclock/content.hpp"
#include "townclock/town.hpp"

#endif
