//! The solver against trying every assignment, and on formulas that take enough conflicts to make
//! it forget.

use super::{Answer, Lit, Sat};
use crate::puzzle::{Rng, sample_size};

#[test]
fn models_and_cores_are_right_as_clauses_and_assumptions_change() {
    let mut models = 0;
    let mut cores = 0;
    for index in 0..sample_size(300) {
        let rng = &mut Rng::new(9, index);
        let mut sat = Sat::new();
        let mut clauses = Vec::new();
        let variables: Vec<_> = (0..10).map(|_| sat.fresh()).collect();
        let draw = |rng: &mut Rng, count| -> Vec<_> {
            (0..count).map(|_| Lit(rng.pick(&variables).0 ^ rng.below(2) as u32)).collect()
        };
        let holds = |row: u32, literal: &Lit| ((row >> literal.variable()) ^ literal.0) & 1 == 1;
        let mut rows: Vec<u32> = (0..1 << 11).step_by(2).collect();
        let mut assumptions = Vec::new();
        while !rows.is_empty() {
            for length in (0..rng.below(4)).map(|_| rng.within(&(3..=5))).collect::<Vec<_>>() {
                let clause = draw(rng, length);
                rows.retain(|&row| clause.iter().any(|literal| holds(row, literal)));
                sat.add(clause.clone());
                clauses.push(clause);
            }
            assumptions.truncate(rng.below(4));
            assumptions.extend(draw(rng, 2));
            match sat.solve(&assumptions, u64::MAX) {
                Answer::Satisfiable => {
                    assert!(assumptions.iter().all(|&literal| sat.value(literal)));
                    assert!(
                        clauses
                            .iter()
                            .all(|clause| clause.iter().any(|&literal| sat.value(literal)))
                    );
                    models += 1;
                }
                Answer::Core(core) => {
                    assert!(core.iter().all(|literal| assumptions.contains(literal)));
                    assert!(
                        !rows.iter().any(|&row| core.iter().all(|literal| holds(row, literal)))
                    );
                    cores += 1;
                }
                Answer::Unknown => panic!("there was no limit"),
            }
        }
    }
    assert!(models > 1000 && cores > 1000);
}

#[test]
fn seven_pigeons_need_seven_holes() {
    let mut sat = Sat::new();
    let pigeons: Vec<Vec<_>> = (0..7).map(|_| (0..7).map(|_| sat.fresh()).collect()).collect();
    for (index, holes) in pigeons.iter().enumerate() {
        sat.add(holes.clone());
        pigeons[..index]
            .iter()
            .flat_map(|other| other.iter().zip(holes))
            .for_each(|(&a, &b)| sat.add([!a, !b]));
    }
    let closed: Vec<_> = pigeons.iter().map(|holes| !holes[0]).collect();
    assert!(matches!(sat.solve(&closed, 100), Answer::Unknown));
    assert!(matches!(sat.solve(&closed, u64::MAX), Answer::Core(core) if core.len() == 7));
    assert!(
        matches!(sat.solve(&closed[1..], u64::MAX), Answer::Satisfiable)
            && sat.value(pigeons[0][0])
    );
}
