extends "support/town_case.gd"
## A game's own script that steers a body, and replans when it is held up.

const STEERING := """
extends CharacterBody2D

@onready var puppet: TownclockPuppet = $Puppet


func _physics_process(delta: float) -> void:
	velocity = ((puppet.target_2d() - global_position) / delta).limit_length(120.0)
	move_and_slide()
	if Townclock.drift(puppet.id).length() > 4.0:
		puppet.resync()
"""


func test_it_keeps_up_with_its_npc() -> void:
	var level := _steered_lane()
	Townclock.jump("1 08:00")
	add_child(level.scene_root())
	await run_clock(2.0)
	var puppet := level.puppet("odo")
	var is_there := func() -> bool: return level.position_of(puppet.body).distance_to(Vector3(2, 0, 0)) < 0.01
	await until(is_there, "the body reaches his position")


func test_it_does_not_undo_a_sleep_or_a_load() -> void:
	var level := _steered_lane()
	Townclock.jump("1 08:20")
	Townclock.interrupt("odo")
	var talking := Townclock.save()
	Townclock.new_game({})
	add_child(level.scene_root())
	var puppet := level.puppet("odo")
	for cut: Array in [[Townclock.sleep_until.bind("12:00"), 39], [Townclock.load_save.bind(talking), 20]]:
		# Timers run late in a frame, so physics comes next, before the signal.
		await get_tree().create_timer(0.05).timeout
		cut[0].call()
		await frames(3)
		near(Townclock.status("odo").position, Vector3(cut[1], 0, 0))
		near(level.position_of(puppet.body), Vector3(cut[1], 0, 0))
	# The cut may also come in the physics step, between the puppet's turn and the body's.
	Townclock.release("odo")
	Townclock.sleep_until("23:00")
	puppet.resync()
	near(Townclock.status("odo").position, Vector3.ZERO)


func test_it_does_not_call_back_one_who_has_left_the_world() -> void:
	var level := _steered_lane()
	add_child(level.scene_root())
	Townclock.set_override("odo", "quest", {at = "nowhere"})
	check(not level.puppet("odo").resync(), "there is nothing to replan")
	equal(Townclock.status("odo").world, "")


func test_it_does_not_undo_a_skip_an_advance_or_a_place() -> void:
	var level := _steered_lane()
	add_child(level.scene_root())
	var in_steps := func() -> void:
		for _each: int in 100:
			Townclock.skip(0.1)
	var talk_at := func(at: String) -> void:
		Townclock.interrupt("odo")
		Townclock.place("odo", at)
	var moves := [
		[Townclock.advance.bind("1 08:10"), 10],
		[in_steps, 20],
		[Townclock.skip.bind(600.0), 39],
		[talk_at.bind("lane/38.5,0"), 38.5],
		[Townclock.place.bind("odo", "lane/7,0"), 7],
	]
	for move: Array in moves:
		await frames()
		move[0].call()
		await frames(3)
		near(Townclock.status("odo").position, Vector3(move[1], 0, 0))
		near(level.position_of(level.puppet("odo").body), Vector3(move[1], 0, 0))


func _steered_lane() -> TownclockLevel:
	open_lane()
	var body := CharacterBody2D.new()
	body.set_script(compiled(STEERING))
	add(body, TownclockPuppet.new(), "Puppet", {movement = TownclockPuppet.Movement.STEERED})
	return lane_scene({default_scene = pack(body)})
