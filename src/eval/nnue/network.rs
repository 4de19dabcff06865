//! The network's weights, and their file format.
//!
//! A file is a 64-byte header and then rows of `width` weights: a row of bytes for each feature, and for each bucket two
//! rows of little-endian 16-bit numbers, for the side to move and for the other side. The king's row serves as the bias.

use std::borrow::Cow;
use std::fmt;

use bytemuck::{Pod, Zeroable};

use super::features::{BUCKETS, FEATURES};
use super::kernels::{ByteTile, Tile};

/// A network's width is a multiple of this.
pub const WIDTH_STEP: usize = size_of::<ByteTile>();
/// The integer that stands for 1 in an accumulator.
pub const ACTIVATION_ONE: i16 = 127;
/// The integer that stands for 1 in an output weight.
pub const OUTPUT_ONE: i16 = 128;
/// No output weight is larger, so that its product with an activation fits 16 bits.
pub const OUTPUT_LIMIT: i16 = i16::MAX / ACTIVATION_ONE;
/// The network's output is in log odds of winning. One pawn of the material count adds this much to them.
pub const LOGIT_PER_PAWN: f64 = 0.75;

const BYTES_PER_NEURON: usize = FEATURES + 2 * BUCKETS * size_of::<i16>();
const MAGIC: [u8; 20] = *b"Ferz network, v. 3\r\n";

const _: () = assert!(cfg!(target_endian = "little"), "the weights are used in place");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 20],
    /// The CRC-32 of all that follows it.
    checksum: u32,
    width: u64,
    output_bias: [i32; BUCKETS],
}

const CHECKED_FROM: usize = std::mem::offset_of!(Header, width);

#[repr(C, align(64))]
struct Aligned<Bytes: ?Sized>(Bytes);

#[cfg(not(given_network))]
static EMBEDDED: &Aligned<[u8]> = &Aligned(*include_bytes!("default.net"));
/// `scripts/Makefile` embeds another network in this way.
#[cfg(given_network)]
static EMBEDDED: &Aligned<[u8]> = &Aligned(*include_bytes!(env!("EVALFILE")));

const EMBEDDED_TILES_PER_ROW: usize = EMBEDDED.0.len() / BYTES_PER_NEURON / WIDTH_STEP;
const _: () = assert!(
    matches!(EMBEDDED.0.first_chunk(), Some(&MAGIC))
        && EMBEDDED.0.len() == size_of::<Header>() + EMBEDDED_TILES_PER_ROW * WIDTH_STEP * BYTES_PER_NEURON,
    "the file to embed is not a network of this version of Ferz"
);

/// Why some bytes are not a network.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NetworkError {
    /// The header is not that of this version's networks.
    #[error("not a network file of this version of Ferz")]
    Format,
    /// The size does not fit the header.
    #[error("the network file is damaged: {0} bytes do not fit a width of {1}")]
    Size(usize, u64),
    /// The content does not fit the checksum.
    #[error("the network file is damaged: its checksum is wrong")]
    Checksum,
}

/// A network's numbers in plain form, for the trainer and for tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// A row for each feature.
    pub input: Vec<Vec<i8>>,
    /// For each bucket, a row for the side to move and one for the other side.
    pub output: Vec<Vec<i16>>,
    /// In units of one over [`ACTIVATION_ONE`] times [`OUTPUT_ONE`].
    pub output_bias: [i32; BUCKETS],
}

impl Weights {
    /// The content of a network file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let width = self.input[0].len() as u64;
        let header = Header { magic: MAGIC, checksum: 0, width, output_bias: self.output_bias };
        let mut bytes = bytemuck::bytes_of(&header).to_vec();
        bytes.extend(self.input.iter().flatten().flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(self.output.iter().flatten().flat_map(|weight| weight.to_le_bytes()));
        let checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
        bytes[MAGIC.len()..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }
}

/// A network ready for use. The default is the one inside the program, which costs nothing to create or clone.
#[derive(Clone)]
pub struct Network {
    input: Cow<'static, [ByteTile]>,
    output: Cow<'static, [Tile]>,
    tiles_per_row: usize,
    checksum: u32,
    pub(super) output_bias: [i32; BUCKETS],
}

impl Default for Network {
    fn default() -> Self {
        let (header, rows) = EMBEDDED.0.split_at(size_of::<Header>());
        let (input, output) = split_layers(rows);
        Self::new(bytemuck::from_bytes(header), bytemuck::cast_slice(input).into(), bytemuck::cast_slice(output).into())
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        self.checksum == other.checksum
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "network {:08x} of width {}", self.checksum, self.tiles_per_row * WIDTH_STEP)
    }
}

impl Network {
    fn new(header: &Header, input: Cow<'static, [ByteTile]>, output: Cow<'static, [Tile]>) -> Self {
        let Header { checksum, output_bias, .. } = *header;
        Self { tiles_per_row: input.len() / FEATURES, input, output, checksum, output_bias }
    }

    /// Reads the content of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let (header, rows) = bytes.split_at_checked(size_of::<Header>()).ok_or(NetworkError::Format)?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        if header.magic != MAGIC {
            return Err(NetworkError::Format);
        }
        let is_valid_width = header.width > 0 && header.width.is_multiple_of(WIDTH_STEP as u64);
        if !is_valid_width || header.width.checked_mul(BYTES_PER_NEURON as u64) != Some(rows.len() as u64) {
            return Err(NetworkError::Size(bytes.len(), header.width));
        }
        if crc32fast::hash(&bytes[CHECKED_FROM..]) != header.checksum {
            return Err(NetworkError::Checksum);
        }
        let (input, output) = split_layers(rows);
        Ok(Self::new(&header, bytemuck::pod_collect_to_vec(input).into(), bytemuck::pod_collect_to_vec(output).into()))
    }

    /// The numbers in plain form.
    pub fn weights(&self) -> Weights {
        let input = self.input.chunks(self.tiles_per_row).map(|row| bytemuck::cast_slice(row).to_vec()).collect();
        let output = self.output.chunks(self.tiles_per_row).map(|row| bytemuck::cast_slice(row).to_vec()).collect();
        Weights { input, output, output_bias: self.output_bias }
    }

    #[inline(always)]
    pub(super) fn tiles_per_row(&self) -> usize {
        // Only a `tune` build loads other networks, so the others unroll their loops for the embedded width.
        if cfg!(feature = "tune") { self.tiles_per_row } else { EMBEDDED_TILES_PER_ROW }
    }

    /// What a feature adds to an accumulator.
    #[inline(always)]
    pub(super) fn row(&self, feature: usize) -> &[ByteTile] {
        &self.input[feature * self.tiles_per_row()..][..self.tiles_per_row()]
    }

    /// The output weights for the side to move and for the other side.
    #[inline(always)]
    pub(super) fn output(&self, bucket: usize) -> [&[Tile]; 2] {
        let width = self.tiles_per_row();
        self.output[2 * bucket * width..][..2 * width].split_at(width).into()
    }
}

fn split_layers(rows: &[u8]) -> (&[u8], &[u8]) {
    rows.split_at(rows.len() / BYTES_PER_NEURON * FEATURES)
}

#[test]
fn the_embedded_network_is_whole() {
    assert_eq!(Network::from_bytes(&EMBEDDED.0).unwrap().weights(), Network::default().weights());
}
