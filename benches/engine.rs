//! The engine's three hot paths, for comparing one change with the last: `cargo bench`.

use criterion::{Criterion, criterion_group, criterion_main};
use ferz::chess::{Position, perft};
use ferz::eval::Evaluator;
use ferz::{Engine, Options, bench};

fn hot_paths(criterion: &mut Criterion) {
    let positions: [Position; _] = bench::POSITIONS.map(|fen| fen.parse().expect("a valid FEN"));
    let Options { cpu, evaluation, network, .. } = Options::default();
    criterion
        .bench_function("perft 3", |timer| timer.iter(|| positions.each_ref().map(|position| perft(position, 3, cpu))));

    let mut evaluator = Evaluator::new(evaluation, &network);
    criterion.bench_function("evaluation from scratch", |timer| {
        timer.iter(|| positions.each_ref().map(|position| evaluator.explain(position, cpu)));
    });

    let mut engine = Engine::new().expect("16 MB of memory");
    criterion.bench_function("search to depth 8", |timer| timer.iter(|| bench::run(&mut engine, 8)));
}

criterion_group!(benches, hot_paths);
criterion_main!(benches);
