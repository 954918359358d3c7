//! The limits of files, and where they lie.

use std::path::PathBuf;

use encoding_rs::Encoding;
use serde::Deserialize;

/// The files' section of the settings.
#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct FileSettings {
    /// A folder that replicas share, and that outlasts them.
    pub folder: Option<PathBuf>,
    /// Where the server otherwise makes a folder of its own.
    pub temporary_folder: Option<PathBuf>,
    /// Whether our own listener speaks TLS.
    #[serde(skip)]
    pub is_secure: bool,
    /// The charset of texts and names that name none, and are not UTF-8.
    charset: Option<String>,
    pub(super) max_file: u64,
    max_disk: Option<u64>,
    /// How much of the disk was free at the start, if that is known.
    free_disk: Option<u64>,
    pub(super) keep_millis: u64,
}

impl Default for FileSettings {
    fn default() -> Self {
        Self {
            folder: None,
            temporary_folder: None,
            is_secure: false,
            charset: None,
            max_file: 256 << 20,
            max_disk: None,
            free_disk: None,
            keep_millis: 900_000,
        }
    }
}

impl FileSettings {
    /// What is wrong with these settings, if anything.
    pub fn problem(&self) -> Option<String> {
        let unknown = self.charset.as_ref().filter(|_| self.usual_charset().is_none())?;
        Some(format!("fileCharset must be a charset such as GBK or windows-1252, but is {unknown:?}."))
    }

    pub(crate) fn usual_charset(&self) -> Option<&'static Encoding> {
        Encoding::for_label(self.charset.as_ref()?.as_bytes())
    }

    /// Unless set, room for eight of the largest files and at least 2 GiB, but half of what is free stays the host's.
    pub(super) fn disk_space(&self) -> u64 {
        let usual = self.max_file.saturating_mul(8).max(2 << 30);
        self.max_disk.unwrap_or_else(|| self.free_disk.map_or(usual, |free| usual.min(free / 2)))
    }
}
