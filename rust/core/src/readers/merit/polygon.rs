//! An empirical curve, with the area under it at each vertex.
//!
//! Taking a case out moves every later vertex by that case's own items. So any point of the curve
//! without the case is found by one binary search, and a jackknife never counts twice.

use super::sample::{Item, NOISE, SIGNAL, Sample};

/// Shares this close differ by rounding alone.
const ROUNDING: f64 = 1e-12;

#[derive(Debug, Clone, Copy, Default)]
pub struct Point {
    /// The noise and the signals so far: the two axes.
    pub at: [f64; 2],
    pub area: f64,
}

/// Vertex `m` has passed the `m` highest levels. Vertices hold weights, not yet shares.
#[derive(Debug)]
pub struct Polygon {
    vertices: Vec<Point>,
    pub totals: [f64; 2],
}

/// A polygon, perhaps without one case. Its points are shares.
pub struct Outline<'a> {
    polygon: &'a Polygon,
    removed: &'a [Item],
    totals: [f64; 2],
}

impl Polygon {
    /// With each case taken so many times.
    pub fn new(sample: &Sample, times: impl Fn(u32) -> f64) -> Self {
        let (weights, totals) = sample.tally(times);
        let mut vertices = Vec::with_capacity(weights.len() + 1);
        let mut point = Point::default();
        vertices.push(point);
        for [noise, signal] in weights {
            point.area += noise * (point.at[SIGNAL] + signal / 2.0);
            point.at = [point.at[NOISE] + noise, point.at[SIGNAL] + signal];
            vertices.push(point);
        }
        Self { vertices, totals }
    }

    pub fn whole(&self) -> Outline<'_> {
        Outline { polygon: self, removed: &[], totals: self.totals }
    }

    pub fn without<'a>(&'a self, sample: &'a Sample, place: usize) -> Outline<'a> {
        let totals = [NOISE, SIGNAL].map(|side| self.totals[side] - sample.totals[place][side]);
        Outline { polygon: self, removed: sample.items(place), totals }
    }

    /// An item's part of the area: its weight times that of the other side's items that it is
    /// rightly ordered with. Ties count half.
    pub fn credit(&self, item: &Item) -> f64 {
        self.credit_before(item, self.vertices.len() - 1)
    }

    #[inline]
    fn credit_before(&self, item: &Item, vertex: usize) -> f64 {
        let level = item.level as usize;
        let middle =
            |side: usize| (self.vertices[level].at[side] + self.vertices[level + 1].at[side]) / 2.0;
        item.weight
            * match usize::from(item.side) {
                NOISE => middle(SIGNAL),
                _ => self.vertices[vertex].at[NOISE] - middle(NOISE),
            }
    }
}

impl Outline<'_> {
    pub fn vertex(&self, vertex: usize) -> Point {
        let Point { mut at, mut area } = self.polygon.vertices[vertex];
        // A pair of the case's own items would be taken out twice.
        let (mut level, mut above, mut tied) = (0, 0.0, 0.0);
        for item in self.removed.iter().take_while(|item| (item.level as usize) < vertex) {
            if item.level != level {
                (level, above, tied) = (item.level, above + tied, 0.0);
            }
            at[usize::from(item.side)] -= item.weight;
            area -= self.polygon.credit_before(item, vertex);
            match usize::from(item.side) {
                NOISE => area += item.weight * (above + tied / 2.0),
                _ => tied += item.weight,
            }
        }
        let [noise, signals] = self.totals;
        Point { at: [at[NOISE] / noise, at[SIGNAL] / signals], area: area / (noise * signals) }
    }

    pub fn end(&self) -> Point {
        self.vertex(self.polygon.vertices.len() - 1)
    }

    /// Where one axis reaches `target`. If the curve stays there a while, this is the first such
    /// point or the `furthest`. Past its end the curve runs on parallel to that axis.
    pub fn reach(&self, axis: usize, target: f64, furthest: bool) -> Point {
        let is_before =
            |at: f64| if furthest { at <= target + ROUNDING } else { at < target - ROUNDING };
        let count = self.polygon.vertices.len();
        let (mut next, mut limit) = (0, count);
        while next < limit {
            let middle = (next + limit) / 2;
            if is_before(self.vertex(middle).at[axis]) { next = middle + 1 } else { limit = middle }
        }
        let from = self.vertex(next.max(1) - 1);
        let mut at = from.at;
        if 0 < next && next < count {
            let to = self.vertex(next).at;
            let share = ((target - at[axis]) / (to[axis] - at[axis])).clamp(0.0, 1.0);
            at[1 - axis] += share * (to[1 - axis] - at[1 - axis]);
        }
        at[axis] = target;
        let strip = (at[NOISE] - from.at[NOISE]) * (at[SIGNAL] + from.at[SIGNAL]) / 2.0;
        Point { at, area: from.area + strip }
    }
}
