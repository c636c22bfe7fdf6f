# Generated from door_2d.gd by `cargo protocol`. Do not edit it by hand.
@tool
@icon("../icons/door_3d.svg")
class_name TownclockDoor3D
extends TownclockWaypoint3D
## A place with a portal to another, in this world or in any other.
##
## A door leads one way. For the way back, make its other end a door that names this one.
## In 3D, a door with no links joins the navigation mesh, or else the nearest waypoint.

## The other end, as a location: [code]bakery/door[/code].
@export_placeholder("world/place") var leads_to := "":
	set(value):
		leads_to = value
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
