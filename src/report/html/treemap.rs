//! A squarified treemap: [`lay_out`].

#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    /// Left and top.
    pub corner: [f64; 2],
    /// Width and height.
    pub size: [f64; 2],
}

/// Divides `free` by positive weights, largest first, into rectangles as near to squares as rows allow.
pub fn lay_out(weights: &[f64], mut free: Rectangle) -> Vec<Rectangle> {
    let scale = free.size[0] * free.size[1] / weights.iter().sum::<f64>();
    let areas: Vec<f64> = weights.iter().map(|weight| weight * scale).collect();
    let mut placed = Vec::with_capacity(areas.len());
    while let rest @ [_, ..] = &areas[placed.len()..] {
        // A row runs along the shorter side.
        let along = usize::from(free.size[1] < free.size[0]);
        let across = 1 - along;
        let thickness = |count: usize| rest[..count].iter().sum::<f64>() / free.size[along];
        let worst_ratio = |count: usize| {
            let square = thickness(count).powi(2);
            rest[..count].iter().map(|area| (area / square).max(square / area)).fold(1.0, f64::max)
        };
        let count =
            (1..rest.len()).find(|&count| worst_ratio(count + 1) > worst_ratio(count)).unwrap_or(rest.len());
        let mut next = free;
        next.size[across] = thickness(count);
        for area in &rest[..count] {
            next.size[along] = area / next.size[across];
            placed.push(next);
            next.corner[along] += next.size[along];
        }
        free.corner[across] += next.size[across];
        free.size[across] -= next.size[across];
    }
    placed
}
