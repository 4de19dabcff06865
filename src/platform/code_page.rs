//! The encoding in which older programs on this system write text.

use encoding_rs::{Encoding, WINDOWS_1252};

/// The ANSI code page.
#[cfg(windows)]
#[expect(unsafe_code)]
pub fn legacy_encoding() -> &'static Encoding {
    #[link(name = "kernel32")]
    // SAFETY: the function takes nothing and cannot fail.
    unsafe extern "system" {
        safe fn GetACP() -> u32;
    }
    codepage::to_encoding(GetACP() as u16).unwrap_or(WINDOWS_1252)
}

/// Latin-1, as the web reads it.
#[cfg(not(windows))]
pub fn legacy_encoding() -> &'static Encoding {
    WINDOWS_1252
}
