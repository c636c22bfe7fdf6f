//! Seeded towns of every kind.

use super::*;

/// SplitMix64.
pub(super) struct SplitMix(pub u64);

impl SplitMix {
    pub(super) fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) % bound
    }

    pub(super) fn chance(&mut self, percent: u64) -> bool {
        self.below(100) < percent
    }

    pub(super) fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    fn scale(&mut self) -> u64 {
        self.one_of(&[STEP, STEP, STEP, 2_500_000, 333_333, 1, 3])
    }

    /// Scattered walls and a few long ones. A grid that is not plain has costs, ledges or both.
    pub(super) fn grid(&mut self, width: u32, height: u32, plain: bool) -> Terrain {
        let cells = u64::from(width * height);
        let (has_costs, has_ledges) =
            if plain { (false, false) } else { self.one_of(&[(true, false), (false, true), (true, true)]) };
        let palette: &[u32] =
            if has_costs { &[1000, 1000, 1000, 500, 2000, 3000, 1, 90_000] } else { &[1000] };
        let palette = &palette[..1 + self.below(palette.len() as u64) as usize];
        let walls = self.one_of(&[0, 2, 10, 25, 35]);
        let mut costs: Vec<u32> =
            (0..cells).map(|_| if self.chance(walls) { 0 } else { self.one_of(palette) }).collect();
        for _ in 0..self.below(u64::from(width + height) / 4 + 1) {
            let (start, stride) = (self.below(cells) as usize, self.one_of(&[1, width as usize]));
            costs[start..]
                .iter_mut()
                .step_by(stride)
                .take(self.below(width.min(height).into()) as usize / 2)
                .for_each(|cost| *cost = 0);
        }
        costs[self.below(cells) as usize] = PLAIN_COST;
        let sides = (0..cells)
            .map(|_| if has_ledges && self.chance(12) { self.below(256) as u8 } else { 0 })
            .collect();
        let origin = [self.below(40) as i32 - 20, self.below(40) as i32 - 20];
        let grid = Grid::new(origin, width, height, self.one_of(&[Moves::Four, Moves::Eight]), costs);
        Terrain { shape: Shape::Grid(grid.with_closed_sides(sides)), scale: self.scale() }
    }

    /// As [`grid`](Self::grid), but it may have hexagons or diamonds, and some of its walls are solids that touch no other.
    pub(super) fn any_grid(&mut self, width: u32, height: u32, plain: bool) -> Terrain {
        let Terrain { shape: Shape::Grid(grid), scale } = self.grid(width, height, plain) else {
            unreachable!()
        };
        let tiling = Tiling {
            shape: self.one_of(&[CellShape::Hexagon, CellShape::Diamond]),
            layout: self.one_of(&[
                Layout::Odd,
                Layout::Even,
                Layout::StairsRight,
                Layout::StairsDown,
                Layout::DiamondRight,
                Layout::DiamondDown,
            ]),
            shifts_columns: self.chance(50),
        };
        let mut grid =
            if self.chance(50) { grid.with_closed_sides(Vec::new()).with_tiling(Some(tiling)) } else { grid };
        let is_apart =
            |node: u32| grid.costs()[node as usize] == 0 && grid.cell(node).iter().all(|axis| axis % 2 == 0);
        let solids =
            Vec::from_iter((0..width * height).filter(|&node| is_apart(node)).map(|node| grid.point(node)));
        grid.set_solids(&solids);
        Terrain { shape: Shape::Grid(grid), scale }
    }

    /// On a coarse lattice some nodes coincide and many routes tie.
    pub(super) fn network(&mut self, nodes: u32) -> Terrain {
        let (span, grain) = self.one_of(&[(4, UNIT), (50 * STEP, 1)]);
        let mut axis = || self.below(span) as i64 * grain;
        let points = (0..nodes).map(|_| Point { x: axis(), y: -axis(), z: axis() }).collect();
        let one_ways = self.one_of(&[0, 30]);
        let edge = |_| {
            let from = self.below(nodes.into()) as u32;
            let to = (from + self.below(12) as u32) % nodes;
            Edge { from, to, one_way: self.chance(one_ways), cost: self.one_of(&[1000, 1000, 400, 2500]) }
        };
        let edges = (0..nodes * 2).map(edge).collect();
        Terrain { shape: Shape::Network(Network::new(points, edges)), scale: self.scale() }
    }

    /// Streets on a lattice, so that most routes tie. Columns may come in pairs that coincide, and edges be one-way.
    pub(super) fn streets(&mut self, side: u32) -> Terrain {
        let (merged, one_ways) = (self.one_of(&[1, 2]), self.one_of(&[0, 20]));
        let costs = self.one_of(&[[1000, 1000], [1000, 2000]]);
        let point = |node: u32| Point::cell((node % side / merged) as i32, (node / side) as i32);
        let mut edges = Vec::new();
        for node in 0..side * side {
            for other in [node + 1, node + side] {
                if other < side * side && (other % side != 0 || other != node + 1) && self.chance(85) {
                    let (from, to) = self.one_of(&[(node, other), (other, node)]);
                    edges.push(Edge { from, to, one_way: self.chance(one_ways), cost: self.one_of(&costs) });
                }
            }
        }
        Terrain {
            shape: Shape::Network(Network::new((0..side * side).map(point).collect(), edges)),
            scale: self.scale(),
        }
    }

    fn small_world(&mut self) -> Terrain {
        let (width, height) = (1 + self.below(22) as u32, 1 + self.below(18) as u32);
        match self.below(8) {
            0 => terrain(Shape::Bare { spots: 1 + self.below(3) as u32 }),
            1 | 2 => self.network(width),
            kind if self.chance(40) => self.any_grid(width, height, kind > 4),
            kind => self.grid(width, height, kind > 4),
        }
    }

    /// Worlds that hang off each other by one door or several, and some portals at random.
    pub(super) fn town(&mut self) -> Atlas {
        let count = 1 + self.below(9) as u32;
        let bare = Atlas::new((0..count).map(|_| self.small_world()).collect(), Vec::new());
        let mut joins = Vec::new();
        for inner in 1..count {
            let outer = self.below(inner.into()) as u32;
            joins.extend(
                (0..self.one_of(&[0, 1, 1, 2, 2, 3])).map(|_| self.one_of(&[[outer, inner], [inner, outer]])),
            );
        }
        for _ in 0..self.one_of(&[0, 0, 1, 8]) {
            joins.push([(); 2].map(|()| self.below(count.into()) as u32));
        }
        let portal = |worlds: [u32; 2]| {
            let [from, to] = worlds.map(|world| self.site_in(&bare, WorldId(world)));
            Portal {
                from,
                to,
                one_way: self.chance(25),
                length: self.one_of(&[STEP, STEP, 1, 12 * STEP]),
                has_lock: true,
                is_timed: [false; 2],
            }
        };
        let portals = joins.into_iter().map(portal).collect();
        Atlas::new(bare.worlds().to_vec(), portals)
    }

    pub(super) fn site_in(&mut self, atlas: &Atlas, world: WorldId) -> Site {
        let node = match &atlas.terrain(world).shape {
            Shape::Bare { spots } => self.below((*spots).into()),
            Shape::Network(network) => self.below(network.nodes().len() as u64),
            Shape::Mesh(mesh) => self.below(mesh.nodes() as u64),
            Shape::Grid(grid) => loop {
                let node = self.below(grid.costs().len() as u64);
                if grid.costs()[node as usize] != 0 {
                    break node;
                }
            },
        };
        Site { world, node: node as u32 }
    }

    pub(super) fn site(&mut self, atlas: &Atlas) -> Site {
        let world = WorldId(self.below(atlas.worlds().len() as u64) as u32);
        self.site_in(atlas, world)
    }

    /// As [`site`](Self::site), but it may be a solid, on which no portal ends.
    pub(super) fn end(&mut self, atlas: &Atlas) -> Site {
        let site = self.site(atlas);
        let solids = Vec::from_iter(atlas.terrain(site.world).solids());
        if solids.is_empty() || self.chance(60) { site } else { Site { node: self.one_of(&solids), ..site } }
    }

    /// A site, or a free position beside one.
    pub(super) fn position(&mut self, atlas: &Atlas) -> Position {
        let site = self.end(atlas);
        let centre = atlas.point(site);
        let beside = Point {
            x: centre.x + self.below(400_000) as i64,
            y: centre.y - self.below(400_000) as i64,
            ..centre
        };
        atlas.locate(site.world, beside).filter(|_| self.chance(40)).unwrap_or(site.into())
    }

    pub(super) fn routing(&mut self, atlas: &Atlas) -> RoutingState {
        let (locks, obstacles) = (self.one_of(&[0, 0, 25]), self.one_of(&[0, 0, 3, 30]));
        let closed = (0..atlas.portals().len() as u32).map(PortalId).filter(|_| self.chance(locks)).collect();
        RoutingState { closed, blocked: (0..obstacles).map(|_| self.site(atlas)).collect() }
    }
}
