//! What can go wrong with a file, and the words for it.

use super::Files;

/// Why a file cannot be stored or had.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileError {
    /// There is none, it has expired, or it is another caller's.
    Unknown,
    TooLarge,
    NoRoom,
    /// Its upload has been made, or is being made.
    Taken,
    /// The log has the cause.
    Disk,
}

impl From<std::io::Error> for FileError {
    fn from(cause: std::io::Error) -> Self {
        tracing::error!("The folder for files cannot be used (see fileFolder): {cause}");
        Self::Disk
    }
}

impl Files {
    /// How long a file is kept, in words.
    pub(crate) fn lifetime(&self) -> String {
        match self.settings.keep_millis.div_ceil(1000) {
            1 => "1 second".to_owned(),
            seconds @ ..120 => format!("{seconds} seconds"),
            seconds => format!("{} minutes", seconds / 60),
        }
    }

    /// What to tell the caller.
    pub(crate) fn explain(&self, error: FileError) -> String {
        let (limit, lifetime) = (self.size_limit(), self.lifetime());
        match error {
            FileError::Unknown if self.settings.folder.is_some() => {
                format!("This caller has no such file. A file is kept for {lifetime}.")
            }
            FileError::Unknown => format!(
                "This caller has no such file. A file is kept for {lifetime}, and only by the replica that made \
                 it, unless all replicas are given the same fileFolder."
            ),
            FileError::TooLarge if limit < self.settings.max_file => format!(
                "The file is too large: the limit is {limit} bytes (three quarters of the server's maxDiskBytes)."
            ),
            FileError::TooLarge => {
                format!("The file is too large: the limit is {limit} bytes (the server's maxFileBytes).")
            }
            FileError::NoRoom => format!(
                "This caller's room for files is full (maxDiskBytes). Try again later: a file is kept for {lifetime}."
            ),
            FileError::Taken => "This URL takes one file, and has been used. Ask for a new one.".to_owned(),
            FileError::Disk => {
                "The server cannot use its folder for files. Its log has the cause.".to_owned()
            }
        }
    }
}
