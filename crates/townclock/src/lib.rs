//! Townclock keeps a game's town alive while nobody looks.

mod space;
