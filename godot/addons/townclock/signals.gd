# Generated from protocol/ by `cargo protocol`. Do not edit it by hand.
@icon("icons/town.svg")
class_name TownclockSignals
extends TownclockTown
## The signals that the town's events become. The [TownclockAutoload] has them all.

## An entity needs a puppet. A [TownclockLevel] of that world makes one.
signal spawned(id: String, world: String)
## An entity's puppet is no longer needed.
signal despawned(id: String)
## A hook gives an NPC a line to say.
signal said(npc: String, line: String)
## An NPC with a puppet, or one that you follow, sets off for a block.
signal block_started(npc: String, block: String)
## Such an NPC arrives at a block's place.
signal block_arrived(npc: String, block: String)
## The block of such an NPC stops being in force.
signal block_ended(npc: String, block: String)
## An NPC has no way to her block's place.
signal blocked(npc: String, block: String)
## An NPC got no spot at her block's place.
signal lost_seat(npc: String, block: String)
## A story beat fired. [code]line[/code] is its hook's, or empty.
signal story_fired(beat: String, line: String)
## A story beat stopped being active.
signal story_ended(beat: String)
## A load has brought back a hold that was made to last, or a restore any hold.
signal held(npc: String, hold: String)
## A hold has ended by itself: its minutes have run out, or a load or a new game has ended it.
signal hold_expired(npc: String, hold: String)
## After a load or a new game, no call stands for a group that had one. What its state calls did to
## its nodes' properties has been undone, but for nodes with a [code]_group_reset[/code] method,
## which was called.
signal group_reset(group: String)
## A patch has taken away the [code]world[/code] that an entity was in, and it is now outside that
## world's door. An NPC who has a puppet or is followed has it too when her own cell is built on,
## and she is put beside it.
signal displaced(id: String, world: String)
## An escort who was beside her leader is now far from her.
signal fell_behind(npc: String, other: String)
## Two puppets have come within the town's [code]meet_distance[/code] of each other. It comes once
## for the pair. If only one is an NPC, as with the player's entity, she is [code]npc[/code].
signal met(npc: String, other: String)
## Two puppets that had met have moved apart, or one is about to be despawned.
signal parted(npc: String, other: String)


func _emit_signals_of(event: Dictionary) -> void:
	match event.type:
		"spawn":
			spawned.emit(event.id, event.world)
		"despawn":
			despawned.emit(event.id)
		"hook":
			if event.say:
				said.emit(event.id, event.say)
		"block":
			if event.on == "start":
				block_started.emit(event.id, event.block)
			if event.on == "arrive":
				block_arrived.emit(event.id, event.block)
			if event.on == "end":
				block_ended.emit(event.id, event.block)
		"blocked":
			blocked.emit(event.id, event.block)
		"lost-seat":
			lost_seat.emit(event.id, event.block)
		"story":
			story_fired.emit(event.id, event.say)
		"story-ended":
			story_ended.emit(event.id)
		"held":
			held.emit(event.id, event.hold)
		"hold-expired":
			hold_expired.emit(event.id, event.hold)
		"group-reset":
			group_reset.emit(event.group)
		"displaced":
			displaced.emit(event.id, event.world)
		"fell-behind":
			fell_behind.emit(event.id, event.other)
		"met":
			met.emit(event.id, event.other)
		"parted":
			parted.emit(event.id, event.other)
