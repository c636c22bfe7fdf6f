@tool
extends RefCounted
## An NPC's compiled day and its inputs, as BBCode.

const HEADING := "[color=#8da5f3]%s[/color]\n"
const PAST := "#7d8190"
const PRESENT := "#ffd866"
const FUTURE := "#e6e6ec"


static func date(town: TownclockTown) -> String:
	return "Day {game_day}: {weekday}, {season} {day}, {time}".format(town.date(town.now()))


static func steps(town: TownclockTown, npc: String) -> String:
	var cells := ""
	for step: Dictionary in _without_roaming(town.day(npc)):
		var color := PAST if step.end <= town.now() else PRESENT if step.start <= town.now() else FUTURE
		var doing: String = step.activity if step.state == "performing" and step.activity else step.state
		for words: String in [town.date(step.start).time, doing, step.place, step.source]:
			cells += "[cell padding=0,0,8,0][color=%s]%s[/color][/cell]" % [color, _plain(words)]
	return HEADING % "Compiled day" + "[table=4]%s[/table]" % cells


static func inputs(town: TownclockTown, npc: String) -> String:
	var why := town.why(npc)
	var sections: Dictionary[String, PackedStringArray] = {
		"Schedules and overrides": _contenders(why),
		"Facts": _pairs(town.facts()),
		"Fields": _pairs(town.fields(npc)),
		"Holds": town.holds(npc),
		"Active beats": town.active_beats(),
	}
	var text: String = HEADING % "Now" + _plain(why.summary) + "\n\n"
	for heading: String in sections:
		if sections[heading]:
			text += HEADING % heading + _plain("\n".join(sections[heading])) + "\n\n"
	return text


## A stroll or a patrol is many steps, which show as one.
static func _without_roaming(day: Array[Dictionary]) -> Array[Dictionary]:
	var shown: Array[Dictionary] = []
	for step: Dictionary in day:
		if step.roaming and shown and shown[-1].block == step.block and shown[-1].state == "performing":
			shown[-1].end = step.end
		else:
			shown.append(step)
	return shown


static func _contenders(why: Dictionary) -> PackedStringArray:
	var lines: PackedStringArray = []
	for slot: Dictionary in why.slots:
		for contender: Dictionary in slot.contenders:
			lines.append("%s / %s: %s" % [slot.source, contender.id, contender.standing])
	return lines


static func _pairs(values: Dictionary) -> PackedStringArray:
	var lines: PackedStringArray = []
	for key: String in values:
		var value: Variant = values[key]
		lines.append("%s = %s" % [key, str(value).trim_suffix(".0") if value is float else value])
	return lines


static func _plain(words: String) -> String:
	return words.replace("[", "[lb]")
