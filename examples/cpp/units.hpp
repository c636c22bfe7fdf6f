// The edge between the town's units and the engine's. Nothing else in the game knows both.
#pragma once

#include <townclock.hpp>

// Centimetres, left-handed, with Z up.
struct Vector {
    double x = 0, y = 0, z = 0;
};

// A cell is a metre wide, and networks are measured in metres.
constexpr double centimetres_per_unit = 100;

// A grid's y runs down the map. A network is right-handed with Y up, so swapping two axes does all.
inline Vector to_engine(const townclock::Coordinates &at) {
    const auto [x, y, z] = at.position;
    const double scale = centimetres_per_unit;
    return at.dimensions == 3 ? Vector{x * scale, z * scale, y * scale} : Vector{x * scale, y * scale, 0};
}

inline townclock::Position to_town(const Vector &at, uint32_t dimensions) {
    const double x = at.x / centimetres_per_unit, y = at.y / centimetres_per_unit, z = at.z / centimetres_per_unit;
    return dimensions == 3 ? townclock::Position{x, z, y} : townclock::Position{x, y, 0};
}
