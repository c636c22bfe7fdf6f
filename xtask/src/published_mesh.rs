//! The mesh files of the Shortest Path Lab's benchmarks, read without the library's help.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::json;
use townclock::Content;

use crate::moving_ai::read_text;

pub type Point = [f64; 2];

pub struct PublishedMesh {
    pub path: PathBuf,
    pub vertices: Vec<Point>,
    /// Only those that can be walked.
    pub polygons: Vec<Vec<usize>>,
    /// Two points, and the length of the shortest route between them.
    pub problems: Vec<([Point; 2], f64)>,
}

impl PublishedMesh {
    pub fn read(shared: &Path) -> anyhow::Result<Self> {
        let path = shared.join("data/meshes/scene_mp_2p_01.mesh");
        let rows = |path: &Path, headings| {
            let numbers = |row: &str| {
                Vec::from_iter(row.split_whitespace().filter_map(|word| word.parse::<f64>().ok()))
            };
            anyhow::Ok(Vec::from_iter(
                read_text(path)?.lines().skip(headings).map(numbers).filter(|row| !row.is_empty()),
            ))
        };
        let mesh = rows(&path, 2)?;
        let (vertices, faces) =
            mesh[1..].split_at_checked(mesh[0][0] as usize).context("the mesh is cut short")?;
        let corners = |face: &Vec<f64>| {
            face[2..][..face[1] as usize].iter().map(|&vertex| vertex as usize - 1).collect()
        };
        let problem =
            |row: Vec<f64>| row.last_chunk().map(|&[x0, y0, x1, y1, length]| ([[x0, y0], [x1, y1]], length));
        let problems =
            Vec::from_iter(rows(&path.with_extension("mesh.scen"), 1)?.into_iter().filter_map(problem));
        ensure!(!problems.is_empty(), "{} has no problems", path.display());
        Ok(Self {
            path,
            vertices: vertices.iter().map(|vertex| [vertex[0], vertex[1]]).collect(),
            polygons: faces.iter().filter(|face| face[0] == 1.0).map(corners).collect(),
            problems,
        })
    }

    /// A town whose one world, `map`, is this mesh.
    pub fn town_file(&self) -> String {
        json!({"format": 1, "worlds": [{"id": "map", "mesh": {"vertices": self.vertices, "polygons": self.polygons}}]}).to_string()
    }

    pub fn content(&self) -> anyhow::Result<Content> {
        Ok(Content::from_json(&self.town_file())?)
    }
}
