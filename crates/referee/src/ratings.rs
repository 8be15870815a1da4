//! Joint ratings: those under which every engine's expected points are the ones that it made, as in Ordo.

/// `points[a][b]` is what `a` took from `b`. The ratings average zero, on the logistic Elo scale.
///
/// Finite ratings exist only within a group in which points went both ways, so the largest such group gets them.
pub(super) fn joint_ratings(points: &[Vec<f64>]) -> Vec<Option<f64>> {
    let count = points.len();
    let mut reaches: Vec<Vec<bool>> =
        (0..count).map(|a| (0..count).map(|b| a == b || points[a][b] > 0.0).collect()).collect();
    for (via, a, b) in (0..count).flat_map(|via| (0..count).flat_map(move |a| (0..count).map(move |b| (via, a, b)))) {
        reaches[a][b] |= reaches[a][via] && reaches[via][b];
    }
    let group_of = |a: usize| (0..count).filter(|&b| reaches[a][b] && reaches[b][a]).collect::<Vec<_>>();
    let group = (0..count).rev().map(group_of).max_by_key(Vec::len).filter(|group| group.len() > 1).unwrap_or_default();

    // Newman's form of Zermelo's iteration.
    let mut strengths = vec![1.0; count];
    for _ in 0..10_000 {
        let mut largest_step: f64 = 0.0;
        for &a in &group {
            let sum = |term: &dyn Fn(usize) -> f64| {
                group.iter().filter(|&&b| b != a).map(|&b| term(b) / (strengths[a] + strengths[b])).sum::<f64>()
            };
            let new = sum(&|b| points[a][b] * strengths[b]) / sum(&|b| points[b][a]);
            largest_step = largest_step.max((new / std::mem::replace(&mut strengths[a], new)).ln().abs());
        }
        if largest_step < 1e-9 {
            break;
        }
    }
    let elo = |a: usize| 400.0 * strengths[a].log10();
    let mean = group.iter().copied().map(elo).sum::<f64>() / group.len() as f64;
    (0..count).map(|a| group.contains(&a).then(|| elo(a) - mean)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratings_explain_the_points_and_a_perfect_score_has_none() {
        let points = [[0.0, 70.0, 9.5, 0.0], [30.0, 0.0, 120.0, 0.0], [0.5, 80.0, 0.0, 0.0], [4.0, 4.0, 0.0, 0.0]]
            .map(Vec::from);
        let [Some(a), Some(b), Some(c), None] = joint_ratings(&points)[..] else { panic!() };
        let expected = |own: f64, other: f64| 1.0 / (1.0 + 10_f64.powf((other - own) / 400.0));
        assert!((a + b + c).abs() < 1e-6);
        assert!((100.0 * expected(a, b) + 10.0 * expected(a, c) - 79.5).abs() < 1e-4);
        assert!((100.0 * expected(b, a) + 200.0 * expected(b, c) - 150.0).abs() < 1e-4);
    }
}
