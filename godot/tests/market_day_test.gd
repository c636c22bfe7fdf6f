extends "support/town_case.gd"
## The demo's bodies over a whole market day, with physics on, and a solid player in the middle of the road.

const MINUTES_A_SECOND := 6.0
const WORLDS := ["town", "tavern", "cottage", "mine"]
## In cells or metres. Two bodies touch at the first. One who is further than the second from her
## walking NPC, or than the third from her place, has somewhere to go.
const WIDTH := 0.599
const MOST_BEHIND := 2.0
const MOST_ASIDE := 5.0
## Longer than she waits for the player and then tries to go round.
const MOST_FRAMES_STUCK := 150
## Six visitors share this day. No spots keep them apart, and they wait together for the shop to open.
const VISIT := [
	{from = "07:30", at = "shop/counter"},
	{from = "10:00", at = "town/notice_board"},
	{from = "12:00", at = "cottage/door"},
	{from = "14:00", at = "mine/pool"},
	{from = "18:00", at = "tavern/taps"},
	{from = "22:00", at = "town/west_road"},
]

var _faults: Dictionary[String, String] = {}
var _frames_stuck: Dictionary[int, int] = {}
var _positions: Dictionary[int, Vector3] = {}
var _standing_pairs := 0
var _closest := INF


func test_nobody_stands_in_anybody_or_is_stuck_and_the_day_is_unchanged() -> void:
	Townclock.jump("6 00:00")
	var unwatched := TownclockTown.new()
	add_child(unwatched)
	unwatched.open(DEMO)
	unwatched.jump("6 00:00")
	for index: int in 6:
		for town: TownclockTown in [Townclock, unwatched]:
			town.create({id = "visitor%d" % index, schedules = [{id = "visit", blocks = VISIT}]})
	var levels: Array[TownclockLevel] = []
	for world: String in WORLDS:
		# The maps share one physics space, so each is put clear of the others.
		var map := Townclock.instantiate_world(world)
		map.position.x = levels.size() * 2000.0 if map is Node2D else 0.0
		add_child(map)
		levels.append(TownclockLevel.of_scene(map))
	var player: CharacterBody2D = preload("support/player_2d.gd").new()
	add(player, CollisionShape2D.new(), "Shape", {shape = CircleShape2D.new()}).shape.radius = 5.0
	player.collision_mask = 2
	player.position = levels[0].call("to_scene", Vector3(28, 20, 0))
	var post := player.position
	levels[0].scene_root().add_child(player)

	Townclock.minutes_per_second = MINUTES_A_SECOND
	Townclock.paused = false
	while Townclock.now() < Townclock.parse_moment("7 00:00"):
		await get_tree().process_frame
		levels.map(_inspect)
	Townclock.paused = true

	equal(_faults.values(), [])
	check(_standing_pairs > 10_000 and _closest < 1.0, "they stood close: %f" % _closest)
	equal(player.position, post)
	unwatched.advance(Townclock.now())
	for npc: String in Townclock.npcs():
		equal(Townclock.day(npc), unwatched.day(npc))


func _inspect(level: TownclockLevel) -> void:
	var standing: Dictionary[String, Vector3] = {}
	for puppet: TownclockPuppet in level.puppets():
		if not Townclock.is_npc(puppet.id) or not puppet.body.visible:
			continue
		var key := puppet.get_instance_id()
		var at := level.position_of(puppet.body)
		var is_still: bool = at == _positions.get(key, Vector3.INF)
		var status := puppet.status()
		var most := MOST_BEHIND if status.state == "walking" else MOST_ASIDE
		var is_behind := at.distance_to(status.position) > most
		_positions[key] = at
		_frames_stuck[key] = _frames_stuck.get(key, 0) + 1 if is_still and is_behind else 0
		if _frames_stuck[key] > MOST_FRAMES_STUCK:
			_note("%s is stuck" % puppet.id, at)
		if is_still and puppet.state != "walking":
			for other: String in standing:
				_standing_pairs += 1
				_closest = minf(_closest, at.distance_to(standing[other]))
				if at.distance_to(standing[other]) < WIDTH:
					_note("%s stands in %s" % [puppet.id, other], at)
			standing[puppet.id] = at


func _note(fault: String, at: Vector3) -> void:
	_faults.get_or_add(fault, "%s at %s, %s" % [fault, at, Townclock.format_moment(Townclock.now())])
