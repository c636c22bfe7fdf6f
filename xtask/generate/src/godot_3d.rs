//! The addon's 3D place and door, from the 2D ones. They cannot share a base script, since one must extend
//! `Marker2D` and the other `Marker3D`.

use std::fs;

use anyhow::Result;

pub fn from_2d(name: &str) -> Result<String> {
    let script = fs::read_to_string(crate::root().join("godot/addons/townclock/nodes").join(name))?;
    // In 3D a door is a node of the network too.
    let script = script.replace("extends TownclockPlace2D", "extends TownclockWaypoint3D");
    Ok(script.replace("2D", "3D").replace("_2d.svg", "_3d.svg"))
}
