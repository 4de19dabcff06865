//! The option that names the tablebases, and the reports on their files.

use std::ffi::OsString;

use anyhow::{Result, ensure};

use crate::tablebase::Tablebases;

#[derive(clap::Args)]
pub struct Syzygy {
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long = "syzygy", global = true, value_name = "FOLDERS")]
    folders: Option<OsString>,
}

impl Syzygy {
    pub fn open(&self) -> Result<Tablebases> {
        let Some(list) = &self.folders else { return Ok(Tablebases::default()) };
        let tables = Tablebases::open_list(list);
        report_errors(&tables);
        ensure!(tables.file_count() > 0, "--syzygy names no usable tablebase");
        Ok(tables)
    }
}

pub fn report_errors(tables: &Tablebases) {
    tables.take_errors().iter().for_each(super::complain);
}
