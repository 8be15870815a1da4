//! No position overflows a stack of 1 MB. `.ci/run` also runs this without optimisation, as a dependent crate's plain
//! `cargo run` builds the library.

use fourline::{Budget, CpuTier, Engine, Limits, Position, Question, Solver, StopToken, Strategy};

fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_solve_fits() {
    for threads in [1, 2] {
        on_small_stack(move || {
            let mut solver = Solver::new(16).unwrap();
            solver.set_threads(threads);
            assert_eq!(solver.solve(&"226744515337".parse().unwrap()).value(), 7);
        });
    }
}

/// On 4x31, whose lines are so easily blocked, a search goes down to the last cells, and no board has more.
#[test]
fn the_deepest_searches_fit() {
    let search = |size: &str, tier: CpuTier| {
        let position = Position::new(size.parse().unwrap());
        let mut engine = Engine::new(1).unwrap();
        engine.analyzer().set_uses_books(false);
        engine.analyzer().set_cpu_tier(tier);
        let drawn = Question::at_least(fourline::Score::new(0).unwrap());
        let mut nodes = 0;
        for state in [position, position.play(0).unwrap()] {
            let mut analysis = engine.analyzer().within(&Budget::default().nodes(4000));
            analysis.bounds(state, drawn);
            nodes += analysis.nodes();
        }
        for strategy in [Strategy::Best, Strategy::Classic] {
            engine.set_strategy(strategy);
            assert!(
                engine
                    .search(position, &Limits::default().depth(200).nodes(4000), &StopToken::default(), |_| {})
                    .is_some()
            );
        }
        assert!(nodes > 0);
    };
    for (size, tier) in ["7x6", "4x15", "8x7", "4x31", "5x24", "16x7"]
        .into_iter()
        .flat_map(|size| CpuTier::available().map(move |tier| (size, tier)))
    {
        on_small_stack(move || search(size, tier));
    }
}
