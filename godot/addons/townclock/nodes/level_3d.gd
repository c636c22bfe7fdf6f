@tool
@icon("../icons/level_3d.svg")
class_name TownclockLevel3D
extends TownclockLevel
## Makes a 3D scene one of the town's worlds: a navigation mesh, or a network of waypoints.
##
## A scene with [TownclockWaypoint3D] nodes is a network. In any other, the [NavigationRegion3D],
## [NavigationLink3D] and [GridMap] nodes are the world. The town's coordinates are those of the scene's
## root. Places are [TownclockPlace3D] and [TownclockDoor3D] nodes, waypoints, and any node in the group
## [code]location_anchor[/code].

## Leave this empty to read every region. If it is set, only this one is read, and the links between
## waypoints are added to its mesh.
@export var navigation: NavigationRegion3D:
	set(value):
		navigation = value
		update_configuration_warnings()
## Only the regions, links and grid map items on these layers are read.
@export_flags_3d_navigation var navigation_layers := 1
## The static bodies that can be built and cleared in play: these, and any under these nodes.
@export var obstacles: Array[Node] = []
## The physics layers on which those stop NPCs.
@export_flags_3d_physics var collision_mask := 0xFFFFFFFF


## A position in the town's coordinates as a global position in the scene.
func to_scene(position: Vector3) -> Vector3:
	return town_to_global() * position


func is_3d() -> bool:
	return true


func _stand_in(status: TownclockStatus) -> Node:
	var capsule := MeshInstance3D.new()
	capsule.mesh = CapsuleMesh.new()
	capsule.position.y = 1.0
	var label := Label3D.new()
	label.text = status.name
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.position.y = 2.3
	var body := Node3D.new()
	body.add_child(capsule)
	body.add_child(label)
	return body
