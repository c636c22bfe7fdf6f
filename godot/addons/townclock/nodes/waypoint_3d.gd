@tool
@icon("../icons/waypoint_3d.svg")
class_name TownclockWaypoint3D
extends TownclockPlace3D
## A node of a 3D world's network. NPCs walk in straight lines between linked waypoints.
##
## A waypoint is a place too, named after the node. In a level that names a Navigation region it joins
## that mesh, so a link can be a ladder or a leap between two parts of it.

# Godot never frees a script that has an array of its own type, so the links are of markers.
## The waypoints that can be walked to and from. Only one of a pair need name the other.
@export var links: Array[Marker3D] = []:
	set(value):
		links = value
		update_configuration_warnings()
## The waypoints that can be walked to, but not back from.
@export var one_way_links: Array[Marker3D] = []
## Multiplies the length of these links when a route is chosen.
@export_range(0.001, 100.0, 0.001, "or_greater") var link_cost := 1.0
