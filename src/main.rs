//! Temporary
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let j = if a.len() > 3 { a[3].parse().unwrap() } else { 0 };
    let i = if a.len() == 4 {
        throughway::Input::from_reader("<stdin>", std::io::stdin())
    } else {
        throughway::Input::open(a.last().unwrap()).unwrap()
    };
    match throughway::Solver::new().threads(j).solve_reporting(i, std::io::stdout(), |d| eprintln!("{d}")) {
        Ok(s) => {
            if std::env::var("S").is_ok() {
                eprintln!("{s:?}")
            }
        }
        Err(e) => {
            eprintln!("{e}");
            std::process::exit(2)
        }
    }
}
