//! `throughway completions` and `throughway man`

use super::exit::{Outcome, SUCCESS};
use super::output::Outputs;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway completions bash > ~/.local/share/bash-completion/completions/throughway
  throughway completions fish > ~/.config/fish/completions/throughway.fish")]
pub(super) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "throughway", &mut script);
        Outputs::beside(None::<&str>).open(None)?.write_whole(&script)?;
        Ok(SUCCESS)
    }
}

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway man | man -l -
  throughway man > ~/.local/share/man/man1/throughway.1")]
pub(super) struct Man {}

impl Man {
    /// One page, with a section for each subcommand.
    pub fn run(self, command: clap::Command) -> Outcome {
        use clap_mangen::roff::{Roff, roman};

        let mut command = command.disable_help_subcommand(true);
        command.build();
        let main = clap_mangen::Man::new(command.clone());
        let mut page = Vec::new();
        main.render_title(&mut page)?;
        main.render_name_section(&mut page)?;
        main.render_synopsis_section(&mut page)?;
        for mut part in std::iter::once(command.clone()).chain(command.get_subcommands().cloned()) {
            let title = if part.has_subcommands() {
                "description".into()
            } else {
                format!("throughway {}", part.get_name())
            };
            part = part.term_width(72);
            let mut section = Roff::new();
            section.control("SH", [title.to_uppercase().as_str()]).control("nf", []);
            part.render_long_help()
                .to_string()
                .lines()
                .for_each(|line| _ = section.text([roman(line)]));
            section.control("fi", []).to_writer(&mut page)?;
        }
        Outputs::beside(None::<&str>).open(None)?.write_whole(&page)?;
        Ok(SUCCESS)
    }
}
