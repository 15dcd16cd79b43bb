//! How a program gets its input and gives its output: on its standard streams, or in the files that
//! its command names.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::sys::TempFolder;

pub(crate) const INPUT: &str = "{input}";
pub(crate) const OUTPUT: &str = "{output}";

#[derive(Clone, Copy)]
pub(crate) enum Text<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
}

/// What a program is given in one run.
#[derive(Clone, Copy)]
pub(crate) struct Given<'a> {
    pub stdin: Text<'a>,
    /// The contents and the name of the file that `{input}` stands for.
    pub file: Text<'a>,
    pub file_name: &'a OsStr,
}

impl<'a> Given<'a> {
    pub fn bytes(bytes: &'a [u8], file_name: &'a OsStr) -> Self {
        Self { stdin: Text::Bytes(bytes), file: Text::Bytes(bytes), file_name }
    }

    /// For a build or a generator, which reads nothing.
    pub fn nothing() -> Self {
        Self::bytes(b"", OsStr::new("input"))
    }

    /// A file, so that the program may map it or never read it.
    pub fn open_stdin(&self) -> io::Result<File> {
        match self.stdin {
            Text::File(path) => File::open(path),
            Text::Bytes(bytes) => {
                let mut file = tempfile::tempfile()?;
                file.write_all(bytes).and_then(|()| file.rewind()).map(|()| file)
            }
        }
    }
}

pub(crate) fn mentions(words: &[OsString], placeholder: &str) -> bool {
    words.iter().any(|word| word.to_string_lossy().contains(placeholder))
}

/// A command with its placeholders filled in. Each run has its own files, so that none can change
/// another's.
pub(crate) struct Handover {
    pub words: Vec<OsString>,
    output: Option<PathBuf>,
    _folder: Option<TempFolder>,
}

impl Handover {
    /// `output_file` is where the program writes if its command has no `{output}`.
    pub fn new(
        words: &[OsString],
        given: &Given,
        output_file: Option<PathBuf>,
    ) -> io::Result<Self> {
        let has_input = mentions(words, INPUT);
        let has_output = mentions(words, OUTPUT);
        if !has_input && !has_output {
            return Ok(Self { words: words.into(), output: output_file, _folder: None });
        }
        let folder = TempFolder::create()?;
        let output = folder.path().join("output.txt");
        let input_folder = folder.path().join("input");
        let input = input_folder.join(given.file_name);
        if has_input {
            fs::create_dir(input_folder)?;
            match given.file {
                Text::File(path) => fs::copy(path, &input).map(drop)?,
                Text::Bytes(bytes) => fs::write(&input, bytes)?,
            }
        }
        // A file's name may itself look like a placeholder, so nothing that was filled in is
        // searched again.
        let with_output = |text: &str| {
            text.split(OUTPUT).map(OsStr::new).collect::<Vec<_>>().join(output.as_os_str())
        };
        let fill = |word: &OsString| match word.to_str() {
            Some(text) => {
                text.split(INPUT).map(with_output).collect::<Vec<_>>().join(input.as_os_str())
            }
            None => word.clone(),
        };
        Ok(Self {
            words: words.iter().map(fill).collect(),
            output: if has_output { Some(output) } else { output_file },
            _folder: Some(folder),
        })
    }

    /// The length of the output file, if there is one to judge. Anything but a regular file counts
    /// as empty.
    pub fn output_length(&self) -> Option<u64> {
        match self.output.as_ref()?.metadata() {
            Ok(metadata) if metadata.is_file() => Some(metadata.len()),
            _ => Some(0),
        }
    }

    /// The first `limit` bytes of the output file, if there is one to judge.
    pub fn read_output(&self, limit: usize) -> io::Result<Option<Vec<u8>>> {
        let Some(path) = &self.output else { return Ok(None) };
        let mut bytes = Vec::new();
        if self.output_length() > Some(0) {
            match File::open(path) {
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
                file => _ = file?.take(limit as u64).read_to_end(&mut bytes)?,
            }
        }
        Ok(Some(bytes))
    }
}
