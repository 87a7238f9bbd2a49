//! The mean of several readers' curves.

/// A line through points whose x never falls, from x = 0, and its weight in the mean.
pub struct Line<'a> {
    pub x: &'a [f64],
    pub y: &'a [f64],
    pub weight: f64,
}

/// The mean height at each x where any line has a corner, twice where the mean rises vertically.
///
/// Its area is exactly the mean of their areas. A line that ends early stays at its last height.
pub fn vertical_mean(lines: &[Line]) -> [Vec<f64>; 2] {
    let mut corners: Vec<f64> = lines.iter().flat_map(|line| line.x).copied().collect();
    corners.sort_unstable_by(f64::total_cmp);
    corners.dedup();
    let mut sums = vec![[0.0; 2]; corners.len()];
    for Line { x, y, weight } in lines {
        let mut next = 0;
        for (&corner, [foot, top]) in corners.iter().zip(&mut sums) {
            let reached = x[next..].iter().take_while(|&&own| own == corner).count();
            let heights = if reached > 0 {
                [y[next], y[next + reached - 1]]
            } else if next == x.len() {
                [y[next - 1]; 2]
            } else {
                let way = (corner - x[next - 1]) / (x[next] - x[next - 1]);
                [y[next].min(y[next - 1] + way * (y[next] - y[next - 1])); 2]
            };
            *foot += weight * heights[0];
            *top += weight * heights[1];
            next += reached;
        }
    }
    let total: f64 = lines.iter().map(|line| line.weight).sum();
    let points = corners.into_iter().zip(sums).flat_map(|(x, [foot, top])| {
        [(x, foot / total), (x, top / total)].into_iter().take(1 + usize::from(top > foot))
    });
    let (x, y) = points.unzip();
    [x, y]
}
