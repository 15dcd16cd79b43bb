//! Arranges `--help`: the subcommands in groups, and only the common options under `-h`.

/// The subcommands as `--help` lists them.
const GROUPS: [(&str, &[&str]); 4] = [
    ("Start here", &["solve", "show", "gen", "stress", "compare"]),
    ("Judge programs and their output", &["check", "validate", "grade", "suite"]),
    ("Work with corpora", &["filter", "stats", "census"]),
    ("Set up your shell", &["completions", "man"]),
];

/// The options that `-h` shows, for each subcommand that has many.
const COMMON_OPTIONS: [(&str, &str); 7] = [
    ("solve", "threads output format witness keep-going time-limit metric size"),
    ("gen", "count seed profile output answers vehicles moves size paths instructions"),
    ("filter", "output scenario solvable unsolvable distinct sort to moves"),
    ("check", "moves optimal keep-going metric"),
    ("stress", "seed duration time-limit memory-limit skip keep-going from slowest"),
    ("compare", "cmd name reference fail-slower parameter-list per-depth runs export-svg"),
    ("grade", "cmd submissions feedback moves time-limit memory-limit export-csv"),
];

/// clap lists subcommands under one heading, so the groups go into the template.
pub(super) fn with_groups(command: clap::Command) -> clap::Command {
    let styles = clap::builder::Styles::default();
    let header = styles.get_header();
    let literal = styles.get_literal();
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS {
        template += &format!("\n{header}{heading}:{header:#}\n");
        for name in names {
            let subcommand = command.find_subcommand(name).expect("a tested name");
            let about = subcommand.get_about().expect("a tested name");
            template += &format!("  {literal}{name:<13}{literal:#}{about}\n");
        }
    }
    template += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

/// Hides the rarer options from `-h`. It builds every subcommand, so it runs only for `-h`.
pub(super) fn with_short_help(mut command: clap::Command) -> clap::Command {
    command.build();
    for (name, common) in COMMON_OPTIONS {
        let shorten = |option: clap::Arg| match option.get_long() {
            Some("help") => option.help("Print help; --help shows every option"),
            Some(long) if !common.split(' ').any(|shown| shown == long) => {
                option.hide_short_help(true)
            }
            _ => option,
        };
        command = command.mut_subcommand(name, |subcommand| subcommand.mut_args(shorten));
    }
    command
}
