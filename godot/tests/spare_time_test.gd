extends "support/town_case.gd"
## Work done ahead of time, or on threads, changes no answer.

## Far too little for the crowd's tomorrow.
const A_MOMENT := 0.2


func test_the_autoload_takes_its_grant_and_its_threads_from_the_settings() -> void:
	for settings: Array in [[null, null, 1.0, mini(4, OS.get_processor_count())], [0.0, 1, 0.0, 1]]:
		ProjectSettings.set_setting("townclock/performance/prepare_millis", settings[0])
		ProjectSettings.set_setting("townclock/performance/threads", settings[1])
		var town := TownclockAutoload.new()
		equal([town.prepare_millis, town.threads], settings.slice(2))
		town.free()
	for key: String in ["prepare_millis", "threads"]:
		ProjectSettings.set_setting("townclock/performance/" + key, null)


func test_frames_prepare_tomorrow_unless_that_is_turned_off() -> void:
	var hashes: PackedStringArray = []
	for grant: float in [0.0, 60_000.0]:
		Townclock.prepare_millis = grant
		_open_crowd()
		Townclock.advance("1 23:00")
		await frames()
		var is_work_left := Townclock.prepare(A_MOMENT)
		equal(is_work_left, grant == 0.0)
		Townclock.advance("2 08:10")
		hashes.append(Townclock.state_hash())
	equal(hashes[0], hashes[1])


func test_a_grant_below_zero_is_refused() -> void:
	Townclock.prepare_millis = -1.0
	expect_error("not a number of milliseconds")
	equal(Townclock.prepare_millis, 1.0)


func test_the_route_cache_is_a_setting_that_changes_no_answer() -> void:
	var hashes: PackedStringArray = []
	for size: Array in [[0, 0], [-1, -1], [1 << 60, 1 << 60], [null, 64]]:
		ProjectSettings.set_setting("townclock/performance/route_cache_mib", size[0])
		var town := TownclockAutoload.new()
		equal(town.route_cache_mib, size[1])
		check(town.open(DEMO) and town.advance("1 12:00"), "it plays")
		hashes.append(town.state_hash())
		town.free()
	equal(hashes.count(hashes[0]), 4)


func test_threads_give_the_same_town() -> void:
	_open_crowd()
	var hashes: PackedStringArray = []
	for threads: int in [1, 3]:
		var town := TownclockTown.new()
		town.threads = threads
		check(town.open(Townclock.town_file()) and town.advance("2 08:10"), "it plays")
		hashes.append(town.state_hash())
		town.free()
	equal(hashes[0], hashes[1])


func _open_crowd() -> void:
	var npcs: Array[Dictionary] = []
	for index: int in 3000:
		var work := {from = "08:00", at = "lane/%d,0" % (index % 40), jitter = 5}
		npcs.append({id = "n%d" % index, schedules = [{blocks = [work, {from = "20:00", at = "lane/0,0"}]}]})
	open_town({worlds = [{id = "lane", grid = {rows = [".".repeat(40)]}}], npcs = npcs})
