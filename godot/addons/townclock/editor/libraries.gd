extends RefCounted
## Finds whether the addon has the extension for the system that a game is exported to. Without it
## the game would start with no town, and Godot gives at most a warning.

const _CPUS: PackedStringArray = [
	"x86_32", "x86_64", "arm32", "arm64", "rv64", "ppc64", "wasm32", "loongarch64"
]


## A sentence for each CPU among an export's features that has no library.
static func faults(extension: String, system: String, features: PackedStringArray) -> PackedStringArray:
	var config := ConfigFile.new()
	config.load(extension)
	var found: PackedStringArray = []
	for cpu: String in _CPUS:
		if cpu not in features:
			continue
		var file := _library(config, cpu, features)
		var path := extension.get_base_dir().path_join(file)
		if file.is_empty():
			found.append("Townclock has no library for %s on %s. Export for another CPU." % [system, cpu])
		elif not FileAccess.file_exists(path):
			var advice := "Install the addon's zip for all systems, or build that library"
			found.append("Townclock's library for %s on %s is missing: %s. %s." % [system, cpu, path, advice])
	return found


## As Godot chooses: of the keys whose tags are all features, the one with the most.
static func _library(config: ConfigFile, cpu: String, features: PackedStringArray) -> String:
	var is_met := func(tag: String) -> bool: return tag == cpu or tag in features and tag not in _CPUS
	var file := ""
	var most := 0
	for key: String in config.get_section_keys("libraries"):
		var tags := Array(key.split("."))
		if tags.all(is_met) and tags.size() > most:
			file = config.get_value("libraries", key)
			most = tags.size()
	return file
