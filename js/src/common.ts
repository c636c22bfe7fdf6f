// What both builds export.

export type * from "./arguments.js";
export type { WithMods } from "./content.js";
export { type ErrorKind, TownclockError } from "./error.js";
export type { Files, InMemory } from "./files.js";
export type * from "./protocol.js";
export type { Puppet } from "./puppets.js";
export { type Snapshot, Town } from "./town.js";
