//! A child process in a job object, so that it can be ended along with all that it started.
//!
//! Windows also ends the job when our handle to it closes, so not even a crash of ours leaves a
//! child behind.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::ptr::{from_mut, from_ref, null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    FILETIME, HANDLE, NTSTATUS, STATUS_STACK_OVERFLOW, WAIT_TIMEOUT,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetProcessTimes, WaitForSingleObject,
};

use crate::sys::cleanup::Cleanup;
use crate::sys::monitor::Monitor;
use crate::sys::usage::{Snapshot, Stack, Usage};

// The standard library keeps the handle of a child's first thread to itself, so the whole process
// is resumed.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// A running program. [`Child::finish`] must be called on it.
pub(crate) struct Child {
    process: std::process::Child,
    job: OwnedHandle,
    monitor: Monitor,
    started: Instant,
    ended: Option<Instant>,
}

fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn new_job() -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // The second flag keeps a crash from waiting for somebody to close a dialog.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    // SAFETY: the new handle is ours alone or null, and `limits` has the type and the size that its
    // class names.
    unsafe {
        let job = HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null()));
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let class = JobObjectExtendedLimitInformation;
        let size = size_of_val(&limits) as u32;
        checked(SetInformationJobObject(job.as_raw_handle(), class, from_ref(&limits).cast(), size))
            .map(|()| job)
    }
}

impl Child {
    /// Windows has no inherited limit or signal to undo.
    pub fn prepare_parent() {}

    /// Takes the command, so that our copies of its streams are closed on return.
    pub fn spawn(mut command: Command, stack: Stack) -> io::Result<Self> {
        if matches!(stack, Stack::Exactly(_)) {
            return Err(io::Error::other(
                "‹stack-limit› does not work on Windows, where the linker sets the stack",
            ));
        }
        let job = new_job()?;
        let monitor = Monitor::new()?;
        let _no_interrupt = Cleanup::lock();
        // It starts suspended, so that it cannot start another process before it is in the job. In
        // a group of its own it gets no Ctrl-C, which we would take for a crash.
        let mut process =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        let handle = process.as_raw_handle();
        let started = Instant::now();
        // SAFETY: both handles are open.
        let resumed = unsafe {
            checked(AssignProcessToJobObject(job.as_raw_handle(), handle)).and_then(|()| {
                match NtResumeProcess(handle) {
                    0.. => Ok(()),
                    status => {
                        Err(io::Error::other(format!("resuming it failed with status {status:#x}")))
                    }
                }
            })
        };
        resumed.inspect_err(|_| _ = process.kill())?;
        Ok(Self { monitor, process, job, started, ended: None })
    }

    /// Waits for at most `timeout`, and returns whether the program has ended.
    pub fn has_ended(&mut self, timeout: Duration) -> bool {
        // SAFETY: the handle is open.
        if unsafe { WaitForSingleObject(self.process.as_raw_handle(), timeout.as_millis() as u32) }
            != WAIT_TIMEOUT
        {
            self.ended.get_or_insert_with(Instant::now);
        }
        self.ended.is_some()
    }

    pub fn snapshot(&mut self, with_memory: bool) -> io::Result<Snapshot> {
        let (cpu, peak_bytes) = self.totals();
        let sampled = self.monitor.snapshot(self.process.id(), with_memory)?;
        Ok(Snapshot { cpu, peak_bytes: peak_bytes.max(sampled.peak_bytes), ..sampled })
    }

    /// The CPU time of the job, and the peak memory of its first process.
    fn totals(&self) -> (Duration, u64) {
        let mut job = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let mut memory = PROCESS_MEMORY_COUNTERS::default();
        let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
        let process = self.process.as_raw_handle();
        let class = JobObjectBasicAccountingInformation;
        // SAFETY: the handles are open, and each pointer is to a live value of the type and the
        // size given.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                class,
                from_mut(&mut job).cast(),
                size_of_val(&job) as u32,
                null_mut(),
            );
            GetProcessTimes(process, &mut created, &mut exited, &mut kernel, &mut user);
            K32GetProcessMemoryInfo(process, &mut memory, size_of_val(&memory) as u32);
        }
        // Wine keeps no times for a job, so the process's own count too. A tick is 100 ns.
        let ticks =
            |time: FILETIME| (u64::from(time.dwHighDateTime) << 32) | u64::from(time.dwLowDateTime);
        let ticks =
            (ticks(kernel) + ticks(user)).max((job.TotalKernelTime + job.TotalUserTime) as u64);
        (Duration::from_nanos(100 * ticks), memory.PeakWorkingSetSize as u64)
    }

    /// Kills whatever is left of the job, and collects the program's status.
    pub fn finish(mut self) -> io::Result<(ExitStatus, Usage)> {
        let wall = self.ended.unwrap_or_else(Instant::now) - self.started;
        let (cpu, peak_bytes) = self.totals();
        // SAFETY: the handle is open.
        checked(unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) })?;
        Ok((self.process.wait()?, Usage { wall, cpu, peak_bytes, peak_is_upper_bound: false }))
    }
}

/// An executable names its own stack size, which we do not read.
pub(crate) fn stack_bytes(stack: Stack) -> Option<u64> {
    match stack {
        Stack::Lifted(_bytes) | Stack::Exactly(_bytes) => Some(0),
        Stack::Unlimited => None,
    }
}

pub(crate) fn may_be_overflow(status: ExitStatus) -> bool {
    status.code() == Some(STATUS_STACK_OVERFLOW)
}

/// A program inherits no limits from us.
pub(crate) fn inherited_cause(_: ExitStatus, _: Duration) -> Option<&'static str> {
    None
}

/// Whether a program cannot be started through its own fault, and not for lack of a resource.
pub(crate) fn is_unrunnable(error: &io::Error) -> bool {
    const NOT_AN_EXECUTABLE: [i32; 2] = [193, 216];
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidFilename
    ) || error.raw_os_error().is_some_and(|code| NOT_AN_EXECUTABLE.contains(&code))
}
