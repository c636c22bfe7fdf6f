@tool
@icon("../icons/door_2d.svg")
class_name TownclockDoor2D
extends TownclockPlace2D
## A place with a portal to another, in this world or in any other.
##
## A door leads one way. For the way back, make its other end a door that names this one.
## In 3D, a door with no links joins the navigation mesh, or else the nearest waypoint.
## [br][br]
## A door carries the player too, by the same hours. Put the player's node in the group
## [code]townclock_player[/code].

## A node of the group [code]townclock_player[/code] has come to the door, and may go through.
signal entered(body: Node)
## Such a node has come to the door while it is shut. [param notice] is as [method notice] gives it.
signal refused(body: Node, notice: String)

const Doorway := preload("doorway.gd")

## The other end, as a location: [code]bakery/door[/code]. In a template, leave it empty for the way out.
@export_placeholder("world/place") var leads_to := "":
	set(value):
		leads_to = value
		update_configuration_warnings()
## In place of [member leads_to]: the inside of this door's building, a scene whose level has
## [member TownclockLevel.is_template]. Each such door gets a world of its own, named after the building.
@export var interior: PackedScene:
	set(value):
		interior = value
		update_configuration_warnings()
## Turn this off if the other end is a plain place, and NPCs may come back from it.
@export var one_way := true
## The length of the crossing.
@export_range(0.001, 100.0, 0.001, "or_greater") var cost := 1.0
## Who may pass, and when: the name of one of the town's conditions, or a condition in JSON, such as
## [code]{"bridge_out": false}[/code]. If empty, the door is always open.
@export var condition := "":
	set(value):
		condition = value
		update_configuration_warnings()
## The portal's id, by which the town's answers name it. If empty, it is made from its two ends.
@export var id := ""

@export_group("Timetable")
## When it can be entered, such as [code]09:00-17:00[/code] or
## [code]09:00-12:00, 14:00-18:00 when workday[/code], or the same in JSON. If empty, it always can.
@export_placeholder("09:00-17:00") var hours := "":
	set(value):
		hours = value
		update_configuration_warnings()
## The hours apply to the way back too, where the door is not [member one_way].
@export var locks_in := false
## The only times at which a crossing starts, such as [code]08:00, 12:00[/code] or
## [code]06:00-22:00 every 30[/code]. If empty, nobody waits.
@export_placeholder("08:00, 12:00") var departures := "":
	set(value):
		departures = value
		update_configuration_warnings()
## The game minutes that the crossing takes at any speed. With 0 it is walked.
@export_range(0.0, 1440.0, 0.1, "suffix:min") var minutes := 0.0

@export_group("Player")
## How near the player must come, in cells or 3D units. With 0 the door is for NPCs alone.
@export_range(0.0, 5.0, 0.05, "or_greater") var reach := 0.6
## The scene of the world beyond. It is needed only if that world is not baked from a scene.
@export_file("*.tscn", "*.scn") var scene := ""


## Whether it is [code]open[/code] to the player, and the moments at which it next [code]opens[/code] and
## [code]shuts[/code], as [method TownclockTown.portal] gives them.
func times() -> Dictionary:
	return Doorway.times(self)


## A line for the player, such as "Closed until 09:00". It is empty while the door is open.
func notice() -> String:
	return Doorway.notice(self)


## The file of the scene that it leads to, or an empty string if that world has none.
func scene_beyond() -> String:
	if scene or interior:
		return scene if scene else interior.resource_path
	return Doorway.scene_of_world(world_beyond())


## The id of the world that it leads to.
func world_beyond() -> String:
	return Doorway.portal(self).get("exit", {}).get("world", leads_to.strip_edges().get_slice("/", 0))


## Where it leads, in the town's coordinates of the world beyond.
func arrival() -> Vector3:
	return Doorway.portal(self).get("exit", {}).get("position", Vector3.ZERO)


## Takes the player through, open or not: the crossing's [member minutes] pass, the scene changes, and
## the player stands at the other end.
func carry() -> void:
	Doorway.carry(self)
