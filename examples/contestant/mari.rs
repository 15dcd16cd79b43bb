//! Bugs: `zl-never-swaps`, `key-not-needed`, `gear-lost`.

#[derive(Clone)]
struct State<'a> {
    /// Rows of 6, with the line end as the east wall.
    tiles: Vec<u8>,
    robot: usize,
    facing: usize,
    /// Each instruction as it is printed, and as it acts now.
    set: Vec<(&'a str, &'a str)>,
    pool: Vec<&'a str>,
}

pub fn answer(input: &str, bug: &str) {
    let lines: Vec<&str> = input.lines().collect();
    for (index, room) in lines.chunks_exact(8).enumerate() {
        let mut tiles = format!("######{}#######", room[1..].join("#")).into_bytes();
        let robot = tiles.iter().position(u8::is_ascii_digit).expect("a robot");
        let facing = usize::from(std::mem::replace(&mut tiles[robot], b'.') - b'0');
        let mut pool: Vec<&str> = room[0].split_whitespace().collect();
        let set = pool.drain(..usize::from(!room[0].starts_with(' '))).map(|name| (name, name)).collect();
        let start = State { tiles, robot, facing, set, pool };
        let solution = (1..=start.pool.len()).find_map(|sets| search(&start, sets, bug));
        print!("{}{}", if index > 0 { "\n" } else { "" }, solution.unwrap_or("No solution.\n".into()));
    }
}

fn search(state: &State, sets: usize, bug: &str) -> Option<String> {
    let mut turns =
        (0..state.pool.len()).flat_map(|choice| (0..=state.set.len()).map(move |gap| (choice, gap)));
    turns.find_map(|(choice, gap)| {
        let mut next = state.clone();
        let name = next.pool.remove(choice);
        next.set.insert(gap, (name, name));
        next.set.iter().rev().skip(1).all(|&(name, _)| name != "nop").then_some(())?;
        run(&mut next, bug)?;
        let has_won =
            next.tiles[next.robot] == b'E' && (bug == "key-not-needed" || !next.tiles.contains(&b'k'));
        let rest =
            if has_won { String::new() } else { (sets > 1).then(|| search(&next, sets - 1, bug))?? };
        Some(next.set.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(" ") + "\n" + &rest)
    })
}

fn run(state: &mut State, bug: &str) -> Option<()> {
    let mut times = 1;
    for index in 0..state.set.len() {
        match state.set[index].1 {
            "bk" => return Some(()),
            "x2" => times *= 2,
            _ => (0..std::mem::replace(&mut times, 1)).try_for_each(|_| perform(state, index, bug))?,
        }
    }
    (times == 1).then_some(())
}

fn perform(state: &mut State, index: usize, bug: &str) -> Option<()> {
    let action = state.set[index].1;
    match action {
        "p1" => step(state, bug)?,
        "p2" => step(state, bug).and_then(|()| step(state, bug))?,
        "tl" | "zl" => state.facing = (state.facing + 3) % 4,
        "tr" | "zr" => state.facing = (state.facing + 1) % 4,
        "uk" => {
            let first = state.tiles.iter().position(|tile| b"dr".contains(tile))?;
            state.tiles.swap(first, first + 2);
            (!state.tiles.contains(&b'k') && state.tiles[state.robot] != b'd').then_some(())?;
        }
        _ => {}
    }
    match action {
        "zl" if bug != "zl-never-swaps" => state.set[index].1 = "zr",
        "zr" => state.set[index].1 = "zl",
        _ => {}
    }
    if state.tiles[state.robot] == b'k' {
        state.tiles[state.robot] = b'.';
    }
    Some(())
}

fn step(state: &mut State, bug: &str) -> Option<()> {
    let step = [-6, 1, 6, -1][state.facing];
    state.robot = state.robot.checked_add_signed(step)?;
    if state.tiles[state.robot] == b'G' {
        let beyond =
            state.tiles.get_mut(state.robot.checked_add_signed(step)?).filter(|tile| **tile == b'.')?;
        *beyond = if bug == "gear-lost" { b'.' } else { b'G' };
        state.tiles[state.robot] = b'.';
    }
    (!b"#d".contains(&state.tiles[state.robot])).then_some(())
}
