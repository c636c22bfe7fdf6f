extends TownclockTown
## Carries out the lines of a script with the calls that a game would make.

const Errors := preload("errors.gd")
## The ops whose answers repeat their `id`.
const ECHOES := ["remove", "place", "give"]


func answer(line: Dictionary, errors: Errors) -> Dictionary:
	# An entity's numbers stay floats, as the town gives them out, and must hash as the script's ints do.
	line = line if line.op == "create" else _as_typed(line)
	line.erase("expect")
	var op: String = line.op
	line.erase("op")
	var members: Dictionary = call("_op_" + op, line) if has_method("_op_" + op) else _plain(op, line)
	if op in ECHOES:
		members.id = line.id
	if op == "place" and line.id in npcs():
		members.drift = drift(line.id)
	if errors.take() or not members.get("ok", true):
		return {ok = false}
	var is_common := func(event: Dictionary) -> bool: return event.type not in ["cut", "day-changed"]
	var events := take_events().filter(is_common)
	return members.merged({ok = true, events = _with_moments_as_text(events, ["time", "until"])})


## An op that is the method of its name, with the line's fields as the arguments of those names.
func _plain(op: String, line: Dictionary) -> Dictionary:
	var is_op := func(method: Dictionary) -> bool: return method.name == op
	var method: Dictionary = ClassDB.class_get_method_list("TownclockTown", true).filter(is_op)[0]
	var given := func(argument: Dictionary) -> Variant: return line.get(argument.name, "")
	var result: Variant = callv(op, method.args.map(given))
	# A command returns only whether it was done.
	return {op: result} if method.flags & METHOD_FLAG_CONST else {}


## Godot's JSON reads 3 as 3.0, where a game's code would have an int.
func _as_typed(value: Variant) -> Variant:
	if value is Dictionary:
		for key: String in value:
			value[key] = _as_typed(value[key])
	if value is Array:
		return value.map(_as_typed)
	return int(value) if value is float and value == floorf(value) else value


func _with_moments_as_text(records: Array, keys: Array[String]) -> Array:
	for record: Dictionary in records:
		for key: String in keys:
			if record.get(key) != null:
				record[key] = format_moment(record[key])
	return records


func _op_where(line: Dictionary) -> Dictionary:
	var found := status(line.id)
	if found == null:
		return {}
	var members := {"inventory": inventory(line.id), "holds": [], "in": found.in_inventory_of}
	for property: Dictionary in ClassDB.class_get_property_list("TownclockStatus", true):
		members[property.name] = found.get(property.name)
	members.erase("in_inventory_of")
	if line.id in npcs():
		members.merge({holds = holds(line.id), drift = drift(line.id)}, true)
	return members


func _op_day(line: Dictionary) -> Dictionary:
	return {steps = _with_moments_as_text(day(line.npc), ["start", "end"])}


func _op_appearances(line: Dictionary) -> Dictionary:
	return {appearances = _with_moments_as_text(appearances(line.minutes), ["time"])}


func _op_route(line: Dictionary) -> Dictionary:
	var leaves: int = parse_moment(line.time) if "time" in line else -1
	return route(line.from, line.to, line.get("npc", ""), leaves).merged({legs = []})


func _op_portal(line: Dictionary) -> Dictionary:
	return _with_moments_as_text([portal(line.id, line.get("npc", ""))], ["opens", "shuts"])[0]


func _op_get(line: Dictionary) -> Dictionary:
	if "id" in line:
		return {values = fields(line.id)}
	return {time = format_moment(now()), values = facts(), story = active_beats()}


func _op_set(line: Dictionary) -> Dictionary:
	return {ok = set_fields(line.id, line["values"]) if "id" in line else set_facts(line["values"])}


func _op_override(line: Dictionary) -> Dictionary:
	var what := line.duplicate()
	what.erase("npc")
	what.erase("source")
	return {ok = set_override(line.npc, line.source, what)}


func _op_clear(line: Dictionary) -> Dictionary:
	return {cleared = clear_override(line.npc, line.source)}


func _op_interrupt(line: Dictionary) -> Dictionary:
	var hold: String = line.get("hold", "default")
	var force: bool = line.get("force", false)
	var lasting: bool = not line.get("transient", false)
	return {ok = interrupt(line.npc, hold, line.get("priority", -1), force, line.get("minutes", 0), lasting)}


func _op_release(line: Dictionary) -> Dictionary:
	return {ok = release(line.npc, line.get("hold", "default"), line.get("at", ""))}


func _op_observe(line: Dictionary) -> Dictionary:
	var at: Array = line.get("position", []) + [0, 0, 0]
	return {ok = observe(line.id, line.world, Vector3(at[0], at[1], at[2]), line.get("radius", -1.0))}


func _op_follow(line: Dictionary) -> Dictionary:
	return {ok = follow(line.npc)}


func _op_unfollow(line: Dictionary) -> Dictionary:
	return {ok = follow(line.npc, false)}


func _op_create(line: Dictionary) -> Dictionary:
	if "to" in line:
		line["in"] = line.to
		line.erase("to")
	return {id = create(line)}


func _op_hash(_line: Dictionary) -> Dictionary:
	return {"hash": state_hash()}


func _op_patch_content(line: Dictionary) -> Dictionary:
	return {content = patch_content(line.id)}
