//! Sorting for short lists. The standard sort is kilobytes of WebAssembly for each type and key that it is used with.

/// A stable insertion sort, which asks for each item's key once.
pub(crate) fn sort_short_list<T, K: Ord>(items: &mut [T], key: impl FnMut(&T) -> K) {
    let mut keys: Vec<K> = items.iter().map(key).collect();
    for mut place in 1..items.len() {
        while place > 0 && keys[place] < keys[place - 1] {
            keys.swap(place, place - 1);
            items.swap(place, place - 1);
            place -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..40 {
            let mut items: Vec<(u8, usize)> = (0..length).map(|index| (random.u8(..6), index)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            sort_short_list(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
