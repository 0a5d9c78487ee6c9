//! Two ways with vectors that the hottest loops need.

/// An empty vector for the work on one text. With few different sizes, the allocator hands out the
/// same memory again, where a size for each text would have it fetch and clear new pages.
pub fn scratch<T>(items: usize) -> Vec<T> {
    let bytes = (items * size_of::<T>()).next_power_of_two().max(1 << 16);
    Vec::with_capacity(bytes / size_of::<T>())
}

/// As `Vec::retain`, without a branch: for a test that the processor could not predict.
#[inline]
pub fn retain_unpredictably<T: Copy>(items: &mut Vec<T>, mut is_kept: impl FnMut(T) -> bool) {
    let (all, mut kept) = (&mut items[..], 0);
    for at in 0..all.len() {
        let item = all[at];
        all[kept] = item;
        kept += usize::from(is_kept(item));
    }
    items.truncate(kept);
}
