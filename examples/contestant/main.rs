//! A contest entry for each puzzle, with bugs that can be switched on. `stress` is tested on it.
//!
//! Usage: `contestant traffic|maze|mari [BUG] < INPUT`. It shares no code with the library.

mod mari;
mod mari_bugs;
mod maze;
mod traffic;

fn main() -> std::io::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let puzzle = arguments.next().unwrap_or_default();
    let bug = arguments.next().unwrap_or_default();
    let input = std::io::read_to_string(std::io::stdin())?;
    match puzzle.as_str() {
        "traffic" => traffic::answer(&input, &bug),
        "maze" => maze::answer(&input, &bug),
        "mari" => mari::answer(&input, &bug),
        _ => return Err(std::io::Error::other("usage: contestant traffic|maze|mari [BUG]")),
    }
    Ok(())
}
