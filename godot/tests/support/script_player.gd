extends TownclockTown
## Carries out the lines of a script with the calls that a game would make.

const Errors := preload("errors.gd")
## The ops that are one call, with the fields that are its arguments.
const PLAIN := {
	"advance": ["to"],
	"jump": ["to"],
	"bind": ["npc", "name", "at"],
	"resync": ["npc", "at"],
	"block": ["at"],
	"unblock": ["at"],
	"unobserve": ["id"],
	"follow": ["npc"],
	"remove": ["id"],
	"place": ["id", "at"],
	"give": ["id", "to"],
}


func answer(line: Dictionary, errors: Errors) -> Dictionary:
	# An entity's numbers stay floats, as the town gives them out, and must hash as the script's ints do.
	line = line if line.op == "create" else _as_typed(line)
	line.erase("expect")
	var op: String = line.op
	line.erase("op")
	var members := {}
	if op in PLAIN:
		callv(op, PLAIN[op].map(func(key: String) -> Variant: return line[key]))
		members = {id = line.id} if op in ["remove", "place", "give"] else {}
		if op == "place" and line.id in npcs():
			members.drift = drift(line.id)
	else:
		members = call("_op_" + op, line)
	if errors.take() or not members.get("ok", true):
		return {ok = false}
	var events := take_events().filter(func(event: Dictionary) -> bool: return event.type != "cut")
	return members.merged({ok = true, events = _with_moments_as_text(events, ["time", "until"])})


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


func _op_route(line: Dictionary) -> Dictionary:
	return route(line.from, line.to, line.get("npc", "")).merged({legs = []})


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
	return {
		ok =
		interrupt(line.npc, line.get("hold", "default"), line.get("priority", -1), line.get("force", false))
	}


func _op_release(line: Dictionary) -> Dictionary:
	return {ok = release(line.npc, line.get("hold", "default"), line.get("at", ""))}


func _op_observe(line: Dictionary) -> Dictionary:
	var at: Array = line.get("position", []) + [0, 0, 0]
	return {ok = observe(line.id, line.world, Vector3(at[0], at[1], at[2]), line.get("radius", -1.0))}


func _op_unfollow(line: Dictionary) -> Dictionary:
	return {ok = follow(line.npc, false)}


func _op_create(line: Dictionary) -> Dictionary:
	if "to" in line:
		line["in"] = line.to
		line.erase("to")
	return {id = create(line)}


func _op_hash(_line: Dictionary) -> Dictionary:
	return {"hash": state_hash()}
