//! `--cmd` and `--reference`, and the `--name` that may follow each.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, FromArgMatches};

use super::exit::Failure;
use crate::harness::Label;
use crate::sys::{shell_syntax_in, split_command};

#[derive(Args)]
struct Words {
    /// A program with its arguments, split as a shell would split it, but run without one
    ///
    /// {input} stands for the input in its own format and under its own name, and {output} for a
    /// file to write. Without them, standard input and output serve.
    #[arg(long = "cmd", value_name = "COMMAND", allow_hyphen_values = true)]
    commands: Vec<String>,
    /// Show the program before it under this name
    #[arg(
        long = "name",
        value_name = "NAME",
        value_parser = clap::builder::NonEmptyStringValueParser::new()
    )]
    names: Vec<String>,
}

pub(super) struct NamedCommand {
    pub command: String,
    pub name: Option<String>,
}

impl NamedCommand {
    /// How it is listed, and its words.
    pub fn resolve(&self) -> Result<(Label, Vec<OsString>), Failure> {
        let name = self.name.as_ref().unwrap_or(&self.command);
        Ok((Label::new(name, &self.command), words_of(&self.command)?))
    }
}

/// Pairing a name with its command needs the places of the options, which a derived parser drops.
pub(super) struct Commands {
    /// The value of `--reference`, which only `compare` declares.
    pub reference: Option<NamedCommand>,
    pub others: Vec<NamedCommand>,
}

impl Args for Commands {
    fn augment_args(command: clap::Command) -> clap::Command {
        Words::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Words::augment_args_for_update(command)
    }
}

impl FromArgMatches for Commands {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let words = Words::from_arg_matches(matches)?;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let refuse = |message: &str| {
            Err(clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n")))
        };
        let unnamed = |command| NamedCommand { command, name: None };
        let mut reference =
            matches.try_get_one::<String>("reference").ok().flatten().cloned().map(unnamed);
        let mut others: Vec<_> = words.commands.into_iter().map(unnamed).collect();

        let mut placed: Vec<_> = places("commands").zip(&mut others).collect();
        if let Some(reference) = &mut reference {
            placed.extend(matches.index_of("reference").zip(Some(reference)));
        }
        placed.sort_by_key(|(place, _)| *place);
        for (name, place) in words.names.into_iter().zip(places("names")) {
            if placed.iter().any(|(_, other)| other.name.as_ref() == Some(&name)) {
                return refuse("two programs cannot have one --name");
            }
            match placed.iter_mut().rfind(|(other, _)| *other < place) {
                Some((_, command)) if command.name.is_none() => command.name = Some(name),
                _ => return refuse("each --name must follow a --cmd or a --reference of its own"),
            }
        }
        Ok(Self { reference, others })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

/// The words of a command that is run without a shell.
pub(super) fn words_of(command: &str) -> Result<Vec<OsString>, Failure> {
    let Some(words) = split_command(command).filter(|words| !words.is_empty()) else {
        return Err(Failure::Message(format!(
            "the command {command:?} is empty or has an open quote"
        )));
    };
    if let Some(syntax) = shell_syntax_in(command) {
        let shell = if cfg!(windows) { "cmd /c" } else { "sh -c" };
        return Err(Failure::Message(format!(
            "the command {command:?} is run without a shell, so {syntax:?} would be a plain word; \
             quote it, or give the command to `{shell}`"
        )));
    }
    Ok(words.into_iter().map(OsString::from).collect())
}
