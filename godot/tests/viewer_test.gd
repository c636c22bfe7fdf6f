extends "support/crowd_case.gd"
## What the game sends to the viewer. The test is the viewer, and the editor's tests have the real one.

var _peer := StreamPeerTCP.new()
var _heard := ""


func test_nothing_is_served_until_it_is_asked_for() -> void:
	await frames(20)
	equal(Townclock.viewer_port(), 0)
	equal(Townclock.serve_viewer(70_000), 0)
	expect_error("70000 is not a port")
	var other := TCPServer.new()
	other.listen(0, "127.0.0.1")
	equal(Townclock.serve_viewer(other.get_local_port()), 0)
	expect_error("another program has it")
	other.stop()


func test_the_player_and_a_body_that_she_holds_up_are_reported() -> void:
	await _attach()
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(CORRIDOR, [walker("odo", Vector2(0, 1), Vector2(15, 1))])
		put_player(Vector2(3, 1))
		await watch(1.7)
		get_tree().paused = true
		var is_told := func() -> bool:
			var behind := cell_of(body_of("odo")).x - Townclock.status("odo").position.x
			var bodies := _bodies()
			var is_there: bool = bodies.get("player") != null and bodies.player[1][0] == 3.0
			return (
				is_there
				and bodies.get("odo") != null
				and behind < -0.5
				and absf(bodies.odo[0] - behind) < 0.02
			)
		await until(is_told, "the viewer hears of both")
		get_tree().paused = false
		equal([Townclock.drift("odo"), Townclock.has_entity("player")], [Vector3.ZERO, false])


func test_it_goes_on_through_a_new_game_and_a_load() -> void:
	await _attach()
	var saved := Townclock.save()
	await _hear("res://demo/town/npcs/mira.json")
	Townclock.new_game({start_at = "2 06:00"})
	await _hear("108000000 load ")
	Townclock.load_save(saved)
	await _hear("\n0 load ")


func _attach() -> void:
	var port := Townclock.serve_viewer(Townclock.viewer_port())
	equal(Townclock.viewer_port(), port)
	_peer.connect_to_host("127.0.0.1", port)
	var is_connected := func() -> bool:
		_peer.poll()
		return _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED
	await until(is_connected, "it connects")
	_peer.put_data("townclock viewer\n".to_utf8_buffer())


func _listen() -> String:
	_heard += _peer.get_string(_peer.get_available_bytes())
	return _heard


func _hear(words: String) -> void:
	await until(func() -> bool: return words in _listen(), "the viewer hears `%s`" % words)
	_heard = _heard.substr(_heard.find(words))


func _bodies() -> Dictionary:
	var bodies := {}
	for line: String in _listen().split("\n").slice(0, -1):
		if line.get_slice(" ", 1) == "files":
			bodies.clear()
		elif line.get_slice(" ", 1) == "bodies":
			for body: Array in JSON.parse_string(line.get_slice(" ", 2)):
				bodies[body[0]] = body[1]
	return bodies
