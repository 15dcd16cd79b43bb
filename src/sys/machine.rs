//! Describes this machine, so that stored times can be told from those of another.

#[derive(serde::Serialize)]
pub(crate) struct Machine {
    processor: String,
    cores: usize,
    system: String,
    /// Our own.
    version: &'static str,
}

fn processor() -> Option<String> {
    let name = if cfg!(windows) {
        std::env::var("PROCESSOR_IDENTIFIER").ok()?
    } else if cfg!(target_os = "macos") {
        let output = std::process::Command::new("/usr/sbin/sysctl")
            .args(["-n", "machdep.cpu.brand_string"])
            .output()
            .ok()?;
        String::from_utf8(output.stdout).ok()?
    } else {
        let text = std::fs::read_to_string("/proc/cpuinfo").ok()?;
        text.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'))?.1.into()
    };
    Some(name.trim().into())
}

impl Machine {
    pub fn this() -> Self {
        use std::env::consts::{ARCH, OS};
        Self {
            processor: processor().unwrap_or(ARCH.into()),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            system: format!("{OS} {ARCH}"),
            version: env!("CARGO_PKG_VERSION"),
        }
    }
}
