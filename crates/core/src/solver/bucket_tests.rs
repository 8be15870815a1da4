use super::bucket::{Bucket, CacheLine, Lemma, Query, copy};
use crate::rules::Runtime;
use crate::sys::{CpuTier, with_cpu};
use crate::tactics::Facts;

/// Two threads fight over a bucket. Each word of a lemma is its heights' number, and so is its floor.
#[test]
fn a_lemma_is_never_torn_or_found_under_other_heights() {
    let lines: [CacheLine; 4] = Default::default();
    let race = |seed, tier: CpuTier| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut hits = 0;
        for _ in 0..200_000 {
            let number = random.u64(1..4);
            let copied = <[CacheLine; 4]>::default();
            let premises = Facts::<Runtime<u128>>::from_fn(|_| number);
            let bucket = Bucket { lines: &lines, filled: u128::from(number) << 64 | 1, is_shared: true };
            copy(&lines, &copied);
            for bucket in [bucket, Bucket { lines: &copied, ..bucket }] {
                if let Some(lemma) = with_cpu!(tier, |cpu| bucket.find(cpu, Query::new(Facts::from_fn(|_| 3), 0, 0))) {
                    assert_eq!((lemma.floor, lemma.premises.0), (number as i32, premises.0));
                    hits += 1;
                }
            }
            bucket.add(Lemma { floor: number as i32, premises }, 0);
        }
        assert!(hits > 0);
    };
    for tier in CpuTier::available() {
        std::thread::scope(|scope| (0..2).for_each(|seed| _ = scope.spawn(move || race(seed, tier))));
    }
}
