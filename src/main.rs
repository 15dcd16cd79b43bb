//! The `throughway` command.

fn main() -> std::process::ExitCode {
    throughway::cli::main()
}
