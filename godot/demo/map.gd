extends Control
## The village from above: a moving dot for everyone out of doors, and a list of those within.

const WORLD := "town"
const CELL := 12.0
const INK := Color("332b38")
const PAPER := Color("f7f2e8")

## Where the player is in the village, if there.
var player := Vector3.INF

var _picture := SubViewport.new()


func _ready() -> void:
	var village: Node = load("res://demo/maps/town.tscn").instantiate()
	for layer: TileMapLayer in village.find_children("*", "TileMapLayer"):
		_picture.add_child(layer.duplicate())
	_picture.size = village.get_node("Ground").get_used_rect().size * 16
	_picture.render_target_update_mode = SubViewport.UPDATE_ONCE
	village.free()
	add_child(_picture)


func _process(_delta: float) -> void:
	if visible:
		queue_redraw()


func _draw() -> void:
	draw_style_box(get_theme_stylebox("normal", "Label"), Rect2(Vector2.ZERO, size).grow(12.0))
	draw_texture_rect(_picture.get_texture(), Rect2(Vector2.ZERO, _picture.size * CELL / 16.0), false)
	var row := Vector2(_picture.size.x * CELL / 16.0 + 24.0, 16.0)
	for npc: String in Townclock.npcs():
		var status := Townclock.status(npc)
		var color := Color(status.meta.get("color", "#888888"))
		var doing := status.activity.replace("_", " ") if status.activity else status.state
		_dot(row, color, "")
		_write(row + Vector2(14.0, 5.0), status.name, 15)
		_write(
			row + Vector2(14.0, 21.0),
			"%s: %s" % [status.world.capitalize(), doing] if status.world else "away",
			12
		)
		row.y += size.y / Townclock.npcs().size()
	var outdoors := dots()
	for npc: String in outdoors:
		_dot(
			_on_map(outdoors[npc]),
			Color(Townclock.status(npc).meta.get("color", "#888888")),
			npc.capitalize()
		)
	if player.is_finite():
		_dot(_on_map(player), PAPER, "You")


## Those with no puppet are the town's dots. In the village itself, they have puppets.
func dots() -> Dictionary[String, Vector3]:
	var distant := Townclock.dots(WORLD)
	var ids: PackedStringArray = distant.ids + Townclock.puppet_ids(WORLD)
	var positions: PackedVector3Array = distant.positions + Townclock.puppet_positions(WORLD)
	var npcs := Townclock.npcs()
	var all: Dictionary[String, Vector3] = {}
	for index: int in ids.size():
		if ids[index] in npcs:
			all[ids[index]] = positions[index]
	return all


func _on_map(at: Vector3) -> Vector2:
	return Vector2(at.x + 0.5, at.y + 0.5) * CELL


func _dot(at: Vector2, color: Color, label: String) -> void:
	draw_circle(at, 8.0, INK, true, -1.0, true)
	draw_circle(at, 6.5, PAPER, true, -1.0, true)
	draw_circle(at, 5.0, color, true, -1.0, true)
	_write(at + Vector2(11.0, 5.0), label, 13)


func _write(at: Vector2, text: String, font_size: int) -> void:
	var font := get_theme_default_font()
	draw_string_outline(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, 5, INK)
	draw_string(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, PAPER)
