//! From a file's bytes to text.

use std::io::{BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Turns UTF-16 into UTF-8 by its byte-order mark, and passes all other bytes on as they are.
pub fn byte_stream<'a>(input: impl Read + Send + 'a) -> Box<dyn BufRead + Send + 'a> {
    Box::new(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input)))
}

/// The likeliest encoding of `bytes`.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}
