//! The option that names the tablebases, and the reports on their files.

use std::ffi::OsString;

use anyhow::{Result, ensure};

use crate::tablebase::Tablebases;

#[derive(clap::Args)]
pub struct Endings {
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, global = true, value_name = "FOLDERS")]
    syzygy: Option<OsString>,
}

impl Endings {
    pub fn open(&self) -> Result<Tablebases> {
        let Some(list) = &self.syzygy else { return Ok(Tablebases::default()) };
        let tables = Tablebases::open_list(list);
        report_errors(&tables);
        ensure!(tables.file_count() > 0, "--syzygy names no usable tablebase");
        Ok(tables)
    }
}

pub fn report_errors(tables: &Tablebases) {
    tables.take_errors().iter().for_each(|error| eprintln!("ferz: {error}"));
}
