import type { Issue } from "./arguments.js";

/** Why a call was refused. `"internal"` is a fault in Townclock, after which content must be read again. */
export type ErrorKind =
  "unknown-name" | "bad-value" | "past" | "refused" | "story-cycle" | "bad-save" | "bad-content" | "internal";

/** A refused call, which has changed nothing. Show its `message`, and act on its `kind`. */
export class TownclockError extends Error {
  override readonly name = "TownclockError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
    /** For `"bad-content"`, every error and warning in the town's files. For a patch, its faults. */
    readonly issues: readonly Issue[] = [],
  ) {
    super(message);
  }
}
