//! The triangles that a route's segments run through on meshes.

/// It is empty for a route with no mesh.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Corridor(Option<Box<Segments>>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Segments {
    /// For each of `triangles`, the index of the vertex at which its segment ends.
    vertices: Vec<u32>,
    triangles: Vec<u32>,
}

impl Corridor {
    /// Segments must be added in order.
    pub(super) fn add(&mut self, vertex: usize, triangles: &[u32]) {
        let segments = self.0.get_or_insert_default();
        segments.triangles.extend(triangles);
        segments.vertices.resize(segments.triangles.len(), vertex as u32);
    }

    /// The triangles of the segment that ends at a vertex.
    pub(super) fn before(&self, vertex: usize) -> &[u32] {
        self.0.as_ref().map_or(&[], |segments| {
            let [start, end] = [vertex, vertex + 1]
                .map(|bound| segments.vertices.partition_point(|&own| (own as usize) < bound));
            &segments.triangles[start..end]
        })
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |segments| {
            size_of::<Segments>() + 2 * size_of::<u32>() * segments.triangles.capacity()
        })
    }
}
