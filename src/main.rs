//! The `throughway` command.

#[global_allocator]
static ALLOCATOR: throughway::cli::ExitOnFailure = throughway::cli::ExitOnFailure;

fn main() -> std::process::ExitCode {
    throughway::cli::main()
}
